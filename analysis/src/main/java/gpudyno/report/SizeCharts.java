package gpudyno.report;

import gpudyno.catalog.Peak;
import gpudyno.probe.Formats;
import gpudyno.probe.StreamKind;
import gpudyno.result.Device;
import gpudyno.result.Family;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.series.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A curve for everything that one device or link measured at more than one size. */
record SizeCharts(Overlay overlay) {

    Section section() {
        List<Chart> charts = new ArrayList<>();
        overlay.gather(SizeCharts::curves, Series::id, kind -> List.of(kind.name(), kind.unit()))
                .values()
                .forEach(parts -> charts.add(curve(parts)));
        charts.addAll(new CollectiveCharts(overlay).charts());
        return new Section("sizes", "Against size", "", charts, List.of());
    }

    /** A device with only one size stays out, or the median would be of other devices at that size. */
    private static List<Series> curves(OverlayLayer layer) {
        Stream<Measurement> sized =
                layer.series().figures().filter(one -> !one.is(Family.COLLECTIVE) && one.bytes() > 0);
        return layer.series().group(sized, Param.BYTES, Param.SWEEP).stream()
                .map(kind -> new Series(
                        kind.name(),
                        Groups.of(kind.members().stream(), Measurement::devices).values().stream()
                                .filter(own -> Groups.of(own.stream(), Measurement::bytes)
                                                .size()
                                        > 1)
                                .flatMap(List::stream)
                                .toList()))
                .filter(kind -> !kind.members().isEmpty())
                .toList();
    }

    private Chart curve(List<Overlay.Part<Series>> parts) {
        List<Plot.Lines.Series> series = new ArrayList<>();
        List<Plot.Lines.Zone> zones = new ArrayList<>();
        for (Overlay.Part<Series> part : parts) {
            OverlayLayer layer = part.layer();
            Series kind = part.content();
            Map<Long, List<Measurement>> bySize = new TreeMap<>(Groups.of(kind.members().stream(), Measurement::bytes));
            boolean many = bySize.size() < kind.members().size();
            series.add(new Plot.Lines.Series(
                    overlay.own(layer, many ? "median" : layer.place(kind.first())),
                    Chart.Mark.CURVE,
                    layer.colour(),
                    points(bySize, Series::median)));
            if (many) {
                series.add(new Plot.Lines.Series(
                        overlay.own(layer, "worst"),
                        Chart.Mark.DASHED,
                        layer.colour(),
                        points(bySize, own -> new Series("", own).worst().figure())));
            }
            cache(layer, kind).filter(unused -> parts.size() == 1).ifPresent(zones::add);
        }
        Series first = parts.get(0).content();
        List<Plot.Lines.Rule> rules = rules(parts, Series::members, "Datasheet");
        return Chart.of(
                first.name(),
                series.size() > parts.size() ? "The median and the worst of the devices at each size." : "",
                Overlay.mockWarning(parts),
                new Plot.Lines(
                        new Plot.Axis("Buffer size", Plot.Scale.SIZE),
                        new Plot.Axis(Labels.axis(first.unit()), Plot.Scale.LINEAR),
                        series,
                        rules,
                        zones));
    }

    /** Explains why small buffers beat the datasheet. All the buffers of an operation must fit together. */
    private static Optional<Plot.Lines.Zone> cache(OverlayLayer layer, Series kind) {
        double smallest = (double)
                kind.members().stream().mapToLong(Measurement::bytes).min().orElseThrow();
        int buffers = Stream.of(StreamKind.values())
                .filter(stream -> kind.first().is(Metric.of(Family.MEMORY, stream)))
                .mapToInt(StreamKind::buffers)
                .findFirst()
                .orElse(1);
        return layer.result()
                .deviceOf(kind.first())
                .map(Device::chip)
                .map(chip -> (double) chip.l2Bytes() / buffers)
                .filter(largest -> kind.first().is(Family.MEMORY) && largest > smallest)
                .map(largest -> new Plot.Lines.Zone("Fits in L2", new Plot.Span(smallest, largest)));
    }

    /** A rule for each peak that any of them was held against. It names its results unless it holds for all. */
    static <T> List<Plot.Lines.Rule> rules(
            List<Overlay.Part<T>> parts, Function<T, List<Measurement>> figures, String name) {
        Map<Peak, Set<String>> owners = new LinkedHashMap<>();
        parts.forEach(part -> figures.apply(part.content()).stream()
                .flatMap(one -> part.layer().analysis().expected(one).stream())
                .forEach(known -> owners.computeIfAbsent(known.peak(), unused -> new LinkedHashSet<>())
                        .add(part.layer().name())));
        long results =
                parts.stream().map(part -> part.layer().name()).distinct().count();
        List<Plot.Lines.Rule> rules = new ArrayList<>();
        owners.forEach((peak, names) -> rules.add(new Plot.Lines.Rule(
                name + ": " + peak.text() + (names.size() < results ? " for " + Formats.some(names, ", ") : ""),
                peak.value())));
        return rules;
    }

    static <T> List<Plot.Lines.Point> points(Map<Long, T> bySize, ToDoubleFunction<T> figure) {
        return bySize.entrySet().stream()
                .map(entry -> new Plot.Lines.Point(
                        entry.getKey().doubleValue(),
                        figure.applyAsDouble(entry.getValue()),
                        Numbers.bytes(entry.getKey())))
                .toList();
    }
}
