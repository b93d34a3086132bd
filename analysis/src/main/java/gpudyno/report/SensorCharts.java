package gpudyno.report;

import gpudyno.probe.GemmType;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Param;
import gpudyno.series.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clocks, power and temperature through a run. Each measurement has one summary of them. */
record SensorCharts(Overlay overlay) {

    Section section() {
        List<Chart> charts = overlay.sideBySide(SensorCharts::charts);
        Table limits = new Table("What limited the clocks", "L", List.of("Result", "Reason", "On", "During"));
        overlay.layers().forEach(layer -> throttling(layer, limits));
        boolean sensed = overlay.layers().stream()
                .anyMatch(layer -> watched(layer).findAny().isPresent());
        return new Section(
                "sensors",
                sensed ? "Clocks and power" : "Sustained load",
                sensed
                        ? "Outside a soak, a result keeps one summary of the sensors for each measurement. So a step is one kind of"
                                + " measurement, in the order in which they first ran, however long it took."
                        : "",
                charts,
                List.of(limits));
    }

    private static List<Chart> charts(OverlayLayer layer) {
        // A sweep's small operations hardly load the one device that runs them, which would then stand out.
        Stream<Measurement> loads =
                watched(layer).filter(one -> !one.inSweep() && one.timeline().isEmpty());
        List<Series> steps =
                layer.series().inOrderOfRunning(loads, Param.BYTES, Param.M, Param.N, Param.K, Param.PEER_ACCESS);
        return Stream.concat(
                        Stream.of(Sensor.values()).flatMap(sensor -> chart(layer, steps, sensor).stream()),
                        sustained(layer).stream())
                .toList();
    }

    private static Stream<Measurement> watched(OverlayLayer layer) {
        return layer.result().measurements().stream()
                .filter(one -> !one.telemetry().isEmpty());
    }

    private static Optional<Chart> chart(OverlayLayer layer, List<Series> steps, Sensor sensor) {
        Map<Integer, List<Plot.Lines.Point>> byDevice = new TreeMap<>();
        for (int at = 0; at < steps.size(); at++) {
            int number = at + 1;
            String name = number + ". " + steps.get(at).name();
            Map<Integer, Integer> values = new HashMap<>();
            steps.get(at).members().stream()
                    .flatMap(one -> one.telemetry().stream())
                    .forEach(reading -> sensor.read(reading)
                            .ifPresent(value -> values.merge(
                                    reading.device(), value, sensor == Sensor.CLOCK ? Math::min : Math::max)));
            values.forEach((device, value) -> byDevice.computeIfAbsent(device, unused -> new ArrayList<>())
                    .add(new Plot.Lines.Point(number, value, name, String.valueOf(value))));
        }
        Plot.Lines lines = new Plot.Lines(
                new Plot.Axis("Step of the run, in order (not time)", Plot.Scale.COUNT),
                new Plot.Axis(sensor.unit, Plot.Scale.LINEAR),
                layer.series(byDevice, sensor == Sensor.POWER ? Chart.Mark.DOTS : Chart.Mark.CURVE),
                sensor.limits(layer.result()),
                zones(steps));
        return Optional.of(Chart.of(sensor.title, note(sensor), layer.mockWarning(), lines))
                .filter(unused -> !byDevice.isEmpty());
    }

    /** Where a step has several readings of one device, the one nearest to trouble stands for them. */
    private static String note(Sensor sensor) {
        return switch (sensor) {
            case CLOCK -> "The lowest of each step's readings. A burst GEMM is read mostly while it rests.";
            case POWER ->
                "The highest of each step's readings. On hardware, only a measurement of over a second has one.";
            case TEMPERATURE -> "The highest of each step's readings.";
        };
    }

    /** A stretch for each run of steps of one family or phase. */
    private static List<Plot.Lines.Zone> zones(List<Series> steps) {
        List<String> names = steps.stream()
                .map(step ->
                        step.first().params().text(Param.PHASE).orElse(step.id().split("\\.", -1)[0]))
                .toList();
        List<Plot.Lines.Zone> zones = new ArrayList<>();
        int begin = 0;
        for (int end = 1; end <= names.size(); end++) {
            if (end == names.size() || !names.get(end).equals(names.get(begin))) {
                zones.add(new Plot.Lines.Zone(names.get(begin), new Plot.Span(begin + 0.5, end + 0.5)));
                begin = end;
            }
        }
        return zones;
    }

    /** FP16 is the type that every profile sustains. */
    private static Optional<Chart> sustained(OverlayLayer layer) {
        return layer.series().plain().stream()
                .filter(kind -> kind.first().params().sustained()
                        && kind.first().samples().size() > 1)
                .min(Comparator.comparing(kind -> !kind.first().id().equals(GemmType.FP16.id())))
                .map(kind -> {
                    Map<Integer, List<Plot.Lines.Point>> byDevice = new TreeMap<>();
                    kind.members()
                            .forEach(one -> one.devices().stream()
                                    .limit(1)
                                    .forEach(device -> byDevice.put(
                                            device,
                                            IntStream.range(0, one.samples().size())
                                                    .mapToObj(at -> new Plot.Lines.Point(
                                                            at + 1,
                                                            one.samples().get(at),
                                                            "Sample " + (at + 1)))
                                                    .toList())));
                    return Chart.of(
                            kind.name() + ", sample by sample",
                            "The second half of a run without gaps.",
                            layer.mockWarning(),
                            new Plot.Lines(
                                    new Plot.Axis("Sample, in the order taken", Plot.Scale.COUNT),
                                    new Plot.Axis(Labels.axis(kind.unit()), Plot.Scale.LINEAR),
                                    layer.series(byDevice, Chart.Mark.CURVE),
                                    List.of(),
                                    List.of()));
                });
    }

    private void throttling(OverlayLayer layer, Table table) {
        record Event(String reason, int device, String id) {}
        Stream<Event> events = watched(layer)
                .flatMap(one -> one.telemetry().stream()
                        .flatMap(reading ->
                                reading.throttles().map(reason -> new Event(reason, reading.device(), one.id()))));
        Groups.of(events, Event::reason)
                .forEach((reason, own) -> table.add(
                        overlay.own(layer, ""),
                        reason,
                        layer.series()
                                .devices(own.stream()
                                        .map(Event::device)
                                        .distinct()
                                        .sorted()
                                        .toList()),
                        own.stream().map(Event::id).distinct().collect(Collectors.joining(", "))));
    }
}
