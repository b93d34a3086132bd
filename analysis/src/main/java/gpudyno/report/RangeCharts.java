package gpudyno.report;

import gpudyno.catalog.Ceiling;
import gpudyno.check.Expected;
import gpudyno.probe.Formats;
import gpudyno.result.Family;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import gpudyno.series.CollectiveSweep;
import gpudyno.series.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each figure as a share of its peak, over its healthy range; or in its own unit, where it has no peak. */
record RangeCharts(Overlay overlay) {
    /** What one chart holds. */
    private record Topic(Family family, String title, String unit, boolean rated) {}

    private record Figure(Series kind, Optional<Expected> expected) {
        String id() {
            return kind.id();
        }

        Topic topic() {
            return new Topic(kind.first().family(), Family.title(kind.id()), kind.unit(), expected.isPresent());
        }

        double scaled(double value) {
            return expected.map(known -> 100 * value / known.peak().value()).orElse(value);
        }

        Optional<Plot.Span> healthy() {
            return expected.flatMap(known -> known.range()
                    .map(range -> new Plot.Span(range.low() * known.basis(), range.high() * known.basis())));
        }

        Optional<Double> ceiling() {
            return expected.flatMap(Expected::ceiling).map(Ceiling::value);
        }

        String share() {
            return expected.map(known ->
                            Formats.percent(kind.median() / known.peak().value()))
                    .orElse("");
        }
    }

    Section section() {
        Map<Topic, List<Overlay.Part<Figure>>> topics = overlay.gather(RangeCharts::figures, Figure::id, Figure::topic);
        List<Measurement> charted = topics.values().stream()
                .flatMap(List::stream)
                .map(part -> part.content().kind.first())
                .toList();
        List<Measurement> uncharted = overlay.layers().stream()
                .flatMap(Failures::of)
                .filter(failed -> charted.stream().noneMatch(figure -> Failures.wouldBeLike(failed, figure)))
                .toList();
        Set<Family> begun = new HashSet<>();
        List<Chart> charts = new ArrayList<>();
        topics.entrySet().stream()
                .sorted(Comparator.comparing(entry -> !entry.getKey().rated))
                .forEachOrdered(entry -> {
                    Family family = entry.getKey().family;
                    boolean first = begun.add(family);
                    charts.add(chart(
                            entry.getKey(),
                            entry.getValue(),
                            uncharted.stream()
                                    .filter(one -> first && one.is(family))
                                    .toList()));
                });
        List<Figure> figures = topics.values().stream()
                .flatMap(List::stream)
                .map(Overlay.Part::content)
                .toList();
        return new Section(
                "ranges",
                topics.keySet().stream().anyMatch(Topic::rated)
                        ? "Against healthy range and datasheet"
                        : "Main figures",
                Labels.sentences(
                        figures.stream().anyMatch(figure -> figure.healthy().isPresent())
                                ? "Healthy hardware does not reach its datasheet, so read a dot against the band, where one is known."
                                : "",
                        figures.stream()
                                        .anyMatch(
                                                figure -> figure.kind.members().size() > 1)
                                ? "A dot is one measurement, and the figure beside them is their median. A device or link that is behind the"
                                        + " others of its machine is flagged."
                                : ""),
                charts,
                List.of());
    }

    /** Of the pairs of nodes, which have a chart of their own, only a typical one is held against the network. */
    private static List<Figure> figures(OverlayLayer layer) {
        return layer.series().main().stream()
                .flatMap(kind -> layer.analysis().byExpected(kind).stream()
                        .map(part -> kind.ofNodePairs()
                                ? new Series(kind.name() + ", a typical pair", part.members())
                                : part))
                .map(kind -> new Figure(kind, layer.analysis().expected(kind)))
                .filter(figure -> figure.expected.isPresent() || !figure.kind.ofNodePairs())
                .filter(figure -> figure.kind.members().stream().anyMatch(one -> one.figure() > 0))
                .toList();
    }

    /** {@code uncharted} has the failed measurements of which no result has a figure. */
    private Chart chart(Topic topic, List<Overlay.Part<Figure>> parts, List<Measurement> uncharted) {
        boolean collective = topic.family == Family.COLLECTIVE;
        String peak = collective ? "Link, one way" : "Datasheet";
        Table table = new Table(
                "",
                "LLRLRRRRL",
                List.of(
                        "Figure",
                        "Result",
                        "Median",
                        "Unit",
                        peak,
                        "Share",
                        "Ceiling",
                        "Healthy",
                        "Evidence",
                        "Worst",
                        "Flagged"));
        List<Plot.Strips.Row> rows = new ArrayList<>();
        Groups.of(parts.stream(), part -> part.content().kind.name()).forEach((name, lanes) -> {
            rows.add(new Plot.Strips.Row(
                    name, lanes(lanes, lanes.get(0).content().kind.first())));
            lanes.forEach(part -> tabulate(part.layer(), part.content(), table));
        });
        Groups.of(uncharted.stream(), Measurement::title)
                .forEach((name, failed) -> rows.add(new Plot.Strips.Row(name, lanes(List.of(), failed.get(0)))));
        List<Plot.Strips.Lane> lanes =
                rows.stream().flatMap(row -> row.lanes().stream()).toList();
        List<Chart.Key> legend = new ArrayList<>(overlay.legend(parts));
        if (lanes.stream().anyMatch(lane -> lane.band() != null)) {
            legend.add(new Chart.Key("Healthy range", Chart.Mark.BAND));
        }
        if (topic.rated) {
            legend.add(new Chart.Key(peak, Chart.Mark.TICK));
        }
        legend.addAll(Labels.ceilings(parts.stream().flatMap(part -> part.content().expected.stream())));
        if (lanes.stream().flatMap(lane -> lane.dots().stream()).anyMatch(Plot.Strips.Dot::flagged)) {
            legend.add(new Chart.Key("Flagged by the check", Chart.Mark.FLAG));
        }
        String ratedAxis = collective ? "% of the link's one-way rate" : "% of the datasheet";
        return new Chart(
                topic.title + (topic.rated ? "" : ", in " + topic.unit),
                note(topic, parts),
                Overlay.mockWarning(parts),
                new Plot.Strips(
                        topic.rated
                                ? new Plot.Axis(ratedAxis, Plot.Scale.SHARE)
                                : new Plot.Axis(Labels.axis(topic.unit), Plot.Scale.LINEAR),
                        rows),
                legend,
                table);
    }

    private static String note(Topic topic, List<Overlay.Part<Figure>> parts) {
        List<Expected> expectations =
                parts.stream().flatMap(part -> part.content().expected.stream()).toList();
        List<Measurement> figures =
                parts.stream().map(part -> part.content().kind.first()).toList();
        boolean collective = topic.family == Family.COLLECTIVE;
        return Labels.sentences(
                collective ? "The best bus bandwidth of each sweep." : "",
                topic.rated && figures.stream().anyMatch(one -> one.is(Metric.COLLECTIVE_ALL_REDUCE))
                        ? "Reducing in a switch or inside a node can beat the link."
                        : "",
                CollectiveSweep.caveat(figures.stream()),
                topic.rated ? "" : "No peak is known for these.",
                expectations.stream().anyMatch(known -> known.peak().derived())
                        ? "The catalog lacks this device, so a peak marked ~ is derived from its driver's attributes."
                        : "",
                expectations.stream().anyMatch(Expected::inLesserSlot)
                        ? "The slot is a lesser one than the card's, and the healthy range is the slot's."
                        : "",
                ceilings(parts),
                topic.rated && figures.stream().anyMatch(one -> one.deviceShare() < 1)
                        ? "Some of a chip's cores are held against their part of it."
                        : "");
    }

    /** Each names its figures, since the types of one chart may have different ceilings. */
    private static String ceilings(List<Overlay.Part<Figure>> parts) {
        Map<String, Set<String>> ids = new LinkedHashMap<>();
        parts.forEach(part -> part.content()
                .expected
                .flatMap(Expected::ceiling)
                .ifPresent(ceiling -> ids.computeIfAbsent(
                                ceiling.inWords(part.content().kind.unit()), unused -> new LinkedHashSet<>())
                        .add(part.content().id())));
        return ids.entrySet().stream()
                .map(entry -> entry.getKey() + " in " + String.join(" and ", entry.getValue()) + ".")
                .collect(Collectors.joining(" "));
    }

    /** A result whose every measurement of a row failed still has its lane there. */
    private List<Plot.Strips.Lane> lanes(List<Overlay.Part<Figure>> parts, Measurement sample) {
        List<Plot.Strips.Lane> lanes = new ArrayList<>();
        for (OverlayLayer layer : overlay.layers()) {
            int before = lanes.size();
            parts.stream()
                    .filter(part -> part.layer().colour() == layer.colour())
                    .map(this::lane)
                    .forEach(lanes::add);
            String failed = Failures.note(layer, sample);
            if (lanes.size() == before && !failed.isEmpty()) {
                lanes.add(new Plot.Strips.Lane(
                        layer.colour(), overlay.own(layer, ""), "failed", null, null, null, null, List.of(), failed));
            }
        }
        return lanes;
    }

    private Plot.Strips.Lane lane(Overlay.Part<Figure> part) {
        OverlayLayer layer = part.layer();
        Figure figure = part.content();
        Series kind = figure.kind;
        return new Plot.Strips.Lane(
                layer.colour(),
                overlay.own(layer, ""),
                Formats.figure(kind.median()) + " " + kind.unit(),
                figure.expected.isEmpty() ? new Plot.Strips.Bar(0, kind.median(), true) : null,
                figure.healthy()
                        .map(span -> new Plot.Span(figure.scaled(span.from()), figure.scaled(span.to())))
                        .orElse(null),
                figure.expected.isPresent() ? 100.0 : null,
                figure.ceiling().map(figure::scaled).orElse(null),
                dots(layer, kind, figure::scaled),
                kind.members().size() > 1 || kind.first().devices().size() == 1
                        ? flagged(layer, kind)
                        : Failures.note(layer, kind.first()));
    }

    private static List<Plot.Strips.Dot> dots(OverlayLayer layer, Series kind, DoubleUnaryOperator scale) {
        return kind.members().stream()
                .map(one -> new Plot.Strips.Dot(
                        scale.applyAsDouble(one.figure()),
                        layer.analysis().objection(one).isPresent(),
                        layer.place(one) + ": " + Formats.figure(one.figure()) + " " + one.unit()))
                .toList();
    }

    /** Those that failed, and those that the check objects to, the worst first. */
    private static String flagged(OverlayLayer layer, Series kind) {
        String low = Formats.some(
                kind.members().stream()
                        .sorted(Comparator.comparingDouble(Measurement::figure))
                        .flatMap(one -> layer.analysis().objection(one).stream()
                                .map(severity -> layer.place(one) + " at " + Formats.figure(one.figure()) + " ("
                                        + severity.keyword() + ")"))
                        .toList(),
                "; ");
        return Stream.of(Failures.note(layer, kind.first()), low)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; "));
    }

    private void tabulate(OverlayLayer layer, Figure figure, Table table) {
        Series kind = figure.kind;
        table.add(
                kind.name(),
                overlay.own(layer, ""),
                Formats.figure(kind.median()),
                kind.unit(),
                figure.expected.map(known -> known.peak().text()).orElse(""),
                figure.share(),
                figure.ceiling().map(Numbers::text).orElse(""),
                figure.healthy()
                        .map(span -> rough(span.from()) + " to " + rough(span.to()))
                        .orElse(""),
                figure.expected
                        .flatMap(Expected::range)
                        .map(range -> range.evidence().keyword())
                        .orElse(""),
                layer.series().worst(kind),
                flagged(layer, kind));
    }

    private static String rough(double value) {
        return Numbers.significant(value, 3).toPlainString();
    }
}
