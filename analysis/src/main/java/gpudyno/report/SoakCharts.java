package gpudyno.report;

import gpudyno.check.SoakLoad;
import gpudyno.probe.Formats;
import gpudyno.result.Counter;
import gpudyno.result.ErrorCounts;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.SoakSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** A soak's rates and sensors over time, and the error counters. */
record SoakCharts(Overlay overlay) {
    private static final Plot.Axis MINUTES = new Plot.Axis("Minutes into the soak", Plot.Scale.TIME);

    Section soak() {
        List<Chart> charts = overlay.sideBySide(layer -> {
            List<SoakLoad> loads = SoakLoad.of(layer.result());
            return Stream.concat(
                            Groups.of(loads.stream(), SoakLoad::id).values().stream()
                                    .map(ofId -> rate(layer, ofId)),
                            Stream.of(Sensor.values()).flatMap(sensor -> sensor(layer, loads, sensor).stream()))
                    .toList();
        });
        return new Section(
                "soak",
                "Soak",
                "All devices under load at once, with every output verified. A line ends where its device failed.",
                charts,
                List.of());
    }

    Section errors() {
        List<Table> tables = overlay.layers().stream().map(this::counters).toList();
        return new Section(
                "errors",
                "Error counters",
                "As read after the run, with what the run added in brackets.",
                List.of(),
                tables);
    }

    private static Plot.Lines.Point point(SoakSample sample, double value, String text) {
        return new Plot.Lines.Point(
                Numbers.stored(sample.seconds() / 60), value, Formats.duration(sample.seconds()), text);
    }

    private static Plot.Lines.Zone zone(String name, double fromSeconds, double toSeconds) {
        return new Plot.Lines.Zone(
                name, new Plot.Span(Numbers.stored(fromSeconds / 60), Numbers.stored(toSeconds / 60)));
    }

    /** Each GPU's points through all the loads. */
    private static Map<Integer, List<Plot.Lines.Point>> points(
            List<SoakLoad> loads, BiFunction<SoakLoad, SoakSample, Optional<Plot.Lines.Point>> point) {
        Map<Integer, List<Plot.Lines.Point>> byDevice = new TreeMap<>();
        for (SoakLoad load : loads) {
            for (Measurement gpu : load.gpus()) {
                load.timeline(gpu).stream()
                        .flatMap(sample -> point.apply(load, sample).stream())
                        .forEach(found -> byDevice.computeIfAbsent(gpu.devices().get(0), unused -> new ArrayList<>())
                                .add(found));
            }
        }
        return byDevice;
    }

    /** The loads of one id. */
    private static Chart rate(OverlayLayer layer, List<SoakLoad> loads) {
        SoakLoad last = loads.get(loads.size() - 1);
        List<String> types = loads.stream().map(SoakLoad::label).toList();
        Map<Integer, List<Plot.Lines.Point>> byDevice = points(
                loads,
                (load, sample) -> Optional.of(point(
                        sample,
                        sample.value(),
                        Formats.figure(sample.value()) + (types.size() > 1 ? " in " + load.label() : ""))));
        Map<Integer, Double> decays = new TreeMap<>();
        loads.stream()
                .flatMap(load -> load.gpus().stream())
                .forEach(gpu -> layer.analysis()
                        .decay(gpu)
                        .ifPresent(found -> decays.merge(gpu.devices().get(0), found.beganSeconds(), Math::min)));
        List<Plot.Lines.Zone> decay = decays.values().stream()
                .min(Comparator.naturalOrder())
                .map(first -> zone(
                        layer.series().devices(List.copyOf(decays.keySet()))
                                + (decays.size() == 1 ? " decays" : " decay"),
                        first,
                        last.endSeconds()))
                .stream()
                .toList();
        Plot.Axis rate =
                new Plot.Axis(Labels.axis(String.valueOf(last.gpus().get(0).unit())), Plot.Scale.LINEAR);
        return Chart.of(
                last.id(),
                "The rate includes the checking of the outputs."
                        + (types.size() > 1 ? " Each step is a number type: " + String.join(", ", types) + "." : ""),
                layer.mockWarning(),
                new Plot.Lines(MINUTES, rate, layer.series(byDevice, Chart.Mark.LINE), List.of(), decay));
    }

    private static Optional<Chart> sensor(OverlayLayer layer, List<SoakLoad> loads, Sensor sensor) {
        Map<Integer, List<Plot.Lines.Point>> byDevice = points(
                loads,
                (load, sample) ->
                        sensor.read(sample.telemetry()).map(value -> point(sample, value, String.valueOf(value))));
        Plot.Lines lines = new Plot.Lines(
                MINUTES,
                new Plot.Axis(sensor.unit, Plot.Scale.LINEAR),
                layer.series(byDevice, Chart.Mark.LINE),
                sensor.limits(layer.result()),
                Groups.of(loads.stream(), SoakLoad::id).values().stream()
                        .map(ofId -> zone(
                                ofId.get(0).id(),
                                ofId.get(0).startSeconds(),
                                ofId.get(ofId.size() - 1).endSeconds()))
                        .toList());
        return Optional.of(Chart.of(sensor.title + " during the soak", "", layer.mockWarning(), lines))
                .filter(unused -> !byDevice.isEmpty());
    }

    private Table counters(OverlayLayer layer) {
        List<ErrorCounts> gpus = layer.result().errors();
        List<Counter> notable = ErrorCounts.notable(gpus);
        Table table = new Table(
                overlay.own(layer, layer.mock() ? "Counters of the mock" : "Counters"),
                "LR",
                Stream.of(
                                Stream.of(layer.reword("GPU")),
                                notable.stream().map(Counter::title),
                                Stream.of(notable.isEmpty() ? "All that were read" : "The others", "Xid events"))
                        .flatMap(Function.identity())
                        .toList());
        gpus.forEach(gpu -> table.add(Stream.of(
                        Stream.of(String.valueOf(gpu.device())),
                        notable.stream().map(gpu::inWords),
                        Stream.of(gpu.othersInWords(notable), gpu.xidsInWords()))
                .flatMap(Function.identity())
                .toArray(String[]::new)));
        return table;
    }
}
