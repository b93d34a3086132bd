package gpudyno.report;

import gpudyno.compare.Cohort;
import gpudyno.compare.Digest;
import gpudyno.grouping.Alike;
import gpudyno.grouping.Names;
import gpudyno.probe.Wording;
import gpudyno.result.Spread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How each group of like machines is distributed, with the outliers that {@code compare} finds. */
record FleetCharts(Roll roll, List<Cohort> cohorts) {
    private record Named(String name, Cohort.Distribution figure) {}

    Section section() {
        List<Chart> charts = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        for (Cohort cohort : cohorts) {
            List<Named> figures = shown(cohort);
            Alike.by(
                            figures.stream().filter(one -> one.figure.judged()),
                            one -> one.figure.id().split("\\.", -1)[0])
                    .forEach((family, alike) -> charts.add(chart(cohort, family, alike)));
            // An overlay has every figure in its own tables.
            if (roll.tooManyToOverlay()) {
                tables.add(table(
                        "Figures of too few machines to compare: " + cohort.description(),
                        figures.stream().filter(one -> !one.figure.judged()).toList()));
            }
        }
        return new Section(
                "fleet",
                "The fleet",
                "A dot is a machine's slowest device or link, against the fleet's median for the same one. Where there"
                        + " are too many, only the ends and the outliers have dots."
                        + (roll.tooManyToOverlay()
                                ? " For heat maps and curves, make a report of up to " + HtmlReport.MOST_OVERLAID
                                        + " of them."
                                : ""),
                charts,
                tables);
    }

    /** Of a sweep only the largest size, but also whichever figure it takes for every outlier to be named. */
    private static List<Named> shown(Cohort cohort) {
        List<Cohort.Distribution> all = cohort.distributions();
        Set<Cohort.Distribution> shown = Collections.newSetFromMap(new IdentityHashMap<>());
        Stream<Cohort.Distribution> offCurve = all.stream().filter(one -> !Alike.onCurve(one.id(), one.params()));
        Alike.by(offCurve, one -> List.of(one.id(), one.params().without(Set.of("bytes", "round"))))
                .values()
                .forEach(sizes -> shown.add(Collections.max(
                        sizes,
                        Comparator.comparingInt((Cohort.Distribution one) ->
                                        one.standings().size())
                                .thenComparingLong(one -> one.params().count("bytes")))));
        Set<Digest> named = Collections.newSetFromMap(new IdentityHashMap<>());
        shown.forEach(figure -> outliers(figure).forEach(one -> named.add(one.machine())));
        for (Cohort.Distribution figure : all) {
            if (named.addAll(outliers(figure).map(Cohort.Standing::machine).toList())) {
                shown.add(figure);
            }
        }
        List<Cohort.Distribution> sorted = all.stream()
                .filter(shown::contains)
                .sorted(Comparator.comparingInt(one -> Names.rank(one.id())))
                .toList();
        List<String> names = Names.apart(sorted, Cohort.Distribution::title, Cohort.Distribution::params);
        return IntStream.range(0, sorted.size())
                .mapToObj(at -> new Named(names.get(at), sorted.get(at)))
                .toList();
    }

    private Chart chart(Cohort cohort, String family, List<Named> figures) {
        List<Plot.Strips.Row> rows = figures.stream()
                .map(one -> new Plot.Strips.Row(one.name, List.of(lane(one.figure))))
                .toList();
        List<Chart.Key> legend = new ArrayList<>(List.of(
                new Chart.Key("Machine", Chart.Mark.DOTS),
                new Chart.Key("Middle half", Chart.Mark.PALE_BAR),
                new Chart.Key("Median, whose figure is on the right", Chart.Mark.TICK)));
        if (figures.stream().anyMatch(one -> outliers(one.figure).findAny().isPresent())) {
            legend.add(new Chart.Key("Outlier", Chart.Mark.FLAG));
        }
        return new Chart(
                Labels.family(family) + ": " + cohort.members().size() + " machines of " + cohort.description(),
                "",
                Chart.mockWarning(cohort.members().stream().map(roll::mock).toList()),
                new Plot.Strips(new Plot.Axis("Speed, % of the fleet's median", Plot.Scale.AROUND), rows),
                legend,
                table("", figures));
    }

    private Plot.Strips.Lane lane(Cohort.Distribution figure) {
        Spread shares = Spread.of(
                figure.standings().stream().map(one -> 100 * one.share()).toList());
        return new Plot.Strips.Lane(
                0,
                Wording.figure(figure.median()) + " " + figure.unit(),
                new Plot.Strips.Bar(shares.p25(), shares.p75(), true),
                null,
                100.0,
                null,
                figure.standings().stream()
                        .map(one -> new Plot.Strips.Dot(100 * one.share(), one.outlier(), describe(one, figure)))
                        .toList(),
                Wording.some(
                        outliers(figure)
                                .map(one -> roll.name(one.machine()) + " (" + Wording.percent(one.share()) + ")")
                                .toList(),
                        ", "));
    }

    private Table table(String caption, List<Named> figures) {
        Table table = new Table(
                caption, "LRRLL", List.of("Figure", "Machines", "Median", "Unit", "Furthest behind", "Outliers"));
        figures.forEach(one -> table.add(
                one.name,
                String.valueOf(one.figure.standings().size()),
                Wording.figure(one.figure.median()),
                one.figure.unit(),
                describe(
                        Collections.min(one.figure.standings(), Comparator.comparingDouble(Cohort.Standing::share)),
                        one.figure),
                outliers(one.figure).map(slow -> describe(slow, one.figure)).collect(Collectors.joining("; "))));
        return table;
    }

    private String describe(Cohort.Standing standing, Cohort.Distribution figure) {
        return roll.name(standing.machine()) + ", " + roll.devices(standing.machine(), standing.devices()) + ": "
                + Wording.figure(standing.value()) + " " + figure.unit();
    }

    private static Stream<Cohort.Standing> outliers(Cohort.Distribution figure) {
        return figure.standings().stream()
                .filter(Cohort.Standing::outlier)
                .sorted(Comparator.comparingDouble(Cohort.Standing::share));
    }
}
