package gpudyno.report;

import gpudyno.catalog.Ceiling;
import gpudyno.catalog.Peak;
import gpudyno.check.Expected;
import gpudyno.probe.Formats;
import gpudyno.probe.GemmShape;
import gpudyno.result.Family;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.Unit;
import gpudyno.series.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each type's burst rate beside its sustained one. */
record GemmChart(Overlay overlay) {

    /** One phase of a type, whose name tells it from the same type on other devices or cores. */
    private record Phase(String type, String name, Series kind) {
        String id() {
            return kind.id();
        }

        boolean sustained() {
            return name.equals("sustained");
        }
    }

    Optional<Chart> chart() {
        Map<String, List<Overlay.Part<Phase>>> types = overlay.gather(GemmChart::phases, Phase::id, Phase::type);
        return types.isEmpty() ? Optional.empty() : Optional.of(chart(types));
    }

    private static List<Phase> phases(OverlayLayer layer) {
        Stream<Measurement> products = layer.series()
                .figures()
                .filter(one -> one.is(Family.GEMM) && Unit.TFLOPS.symbol().equals(one.unit()) && !one.onCurve());

        // Burst and sustained may have won with different shapes, and still belong in one row.

        return layer.series().group(products, Param.PHASE, Param.M, Param.N, Param.K).stream()
                .flatMap(type ->
                        Groups.of(
                                        type.members().stream(),
                                        one -> one.params().text(Param.PHASE).orElse(""))
                                .entrySet()
                                .stream()
                                .sorted(Map.Entry.comparingByKey())
                                .map(phase -> new Phase(
                                        type.name(), phase.getKey(), new Series(type.name(), phase.getValue()))))
                .toList();
    }

    private Chart chart(Map<String, List<Overlay.Part<Phase>>> types) {
        Table table = new Table(
                "",
                "LLLLRRRRL",
                List.of("Type", "Result", "Phase", "Shape", "TFLOPS", "Datasheet", "Share", "Ceiling", "Worst"));
        List<Plot.Strips.Row> rows = new ArrayList<>();
        types.forEach((type, parts) -> rows.add(new Plot.Strips.Row(
                type,
                parts.stream()
                        .map(part -> lane(part.layer(), part.content(), table))
                        .toList())));
        List<Overlay.Part<Phase>> parts =
                types.values().stream().flatMap(List::stream).toList();
        List<Chart.Key> legend = new ArrayList<>(overlay.legend(parts));
        parts.stream()
                .map(Overlay.Part::content)
                .filter(phase -> !phase.name.isEmpty())
                .map(phase -> new Chart.Key(phase.name, phase.sustained() ? Chart.Mark.PALE_BAR : Chart.Mark.BAR))
                .distinct()
                .forEach(legend::add);
        if (rows.stream().flatMap(row -> row.lanes().stream()).anyMatch(lane -> lane.tick() != null)) {
            legend.add(new Chart.Key("Datasheet, dense", Chart.Mark.TICK));
        }
        legend.addAll(Labels.ceilings(
                parts.stream().flatMap(part -> part.layer().analysis().expected(part.content().kind).stream())));
        return new Chart(
                "GEMM by type",
                "The median of the devices. A burst rests before each sample; a sustained run has no gaps, and only its"
                        + " second half counts.",
                Overlay.mockWarning(parts),
                new Plot.Strips(new Plot.Axis("Dense TFLOPS (TOPS for integers)", Plot.Scale.LINEAR), rows),
                legend,
                table);
    }

    private Plot.Strips.Lane lane(OverlayLayer layer, Phase phase, Table table) {
        Series kind = phase.kind;
        Optional<Expected> expected = layer.analysis().expected(kind);
        Optional<Peak> peak = expected.map(Expected::peak);
        Optional<Double> ceiling = expected.flatMap(Expected::ceiling).map(Ceiling::value);
        table.add(
                phase.type,
                overlay.own(layer, ""),
                phase.name,
                kind.members().stream()
                        .flatMap(one -> shape(one).stream())
                        .map(GemmShape::toString)
                        .distinct()
                        .collect(Collectors.joining(", ")),
                Formats.figure(kind.median()),
                peak.map(Peak::text).orElse(""),
                peak.map(known -> Formats.percent(kind.median() / known.value()))
                        .orElse(""),
                ceiling.map(Numbers::text).orElse(""),
                layer.series().worst(kind));
        return new Plot.Strips.Lane(
                layer.colour(),
                overlay.own(layer, ""),
                (Formats.figure(kind.median()) + " " + phase.name).strip(),
                new Plot.Strips.Bar(0, kind.median(), phase.sustained()),
                null,
                peak.map(Peak::value).orElse(null),
                ceiling.orElse(null),
                List.of(),
                Failures.note(layer, kind.first()));
    }

    static Optional<GemmShape> shape(Measurement product) {
        Params params = product.params();
        return Optional.of(new GemmShape(
                        (int) params.count(Param.M), (int) params.count(Param.N), (int) params.count(Param.K)))
                .filter(shape -> shape.m() > 0 && shape.n() > 0 && shape.k() > 0);
    }
}
