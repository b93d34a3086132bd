package gpudyno.cli.view;

import gpudyno.probe.Engine;
import gpudyno.probe.LaunchCost;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Params;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Collectors;

/** Short descriptions of measurements for tables and messages. */
public final class Wording {
    private Wording() {}

    public static String duration(double seconds) {
        long whole = Math.max(1, Math.round(seconds));
        return whole < 120 ? whole + " s" : whole / 60 + " min " + whole % 60 + " s";
    }

    public static String devices(List<Integer> devices) {
        return devices.isEmpty()
                ? "the host"
                : (devices.size() == 1 ? "GPU " : "GPUs ")
                        + devices.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** Four digits, with the zeros that keep a column even. */
    static String figure(double value) {
        BigDecimal rounded = Numbers.significant(value, 4);
        return rounded.setScale(Math.max(0, 4 - rounded.precision() + rounded.scale()), RoundingMode.HALF_UP)
                .toPlainString();
    }

    /** What sets a measurement apart from others with its id, and what it counts. Like ones share a table row. */
    static String kind(Measurement measurement) {
        Params params = measurement.params();
        List<String> words = switch (measurement.id()) {
            case "memory.read", "memory.write", "memory.latency" ->
                List.of(
                        params.is("sweep", true) || measurement.id().equals("memory.latency")
                                ? "over " + Numbers.bytes(params.count("bytes"))
                                : "kernel");
            case "memory.copy", "memory.triad" ->
                List.of(params.is("engine", Engine.COPY) ? "driver's copy" : "kernel", "read + write");
            case "host.h2d", "host.d2h", "host.bidir" -> hostLink(measurement);
            case "p2p.bandwidth", "p2p.bidir" ->
                List.of(
                        params.text("engine").orElse("") + " "
                                + params.text("direction").orElse(""),
                        measurement.id().equals("p2p.bidir") ? "both ways" : "one way",
                        path(params));
            case "p2p.ring" -> List.of(params.count("ranks") + " GPUs", "slowest hop", path(params));
            case "p2p.latency" -> List.of(params.is("method", "chase") ? "dependent load" : "small copy", path(params));
            case "launch.latency" ->
                List.of(params.is("method", LaunchCost.Method.HOST) ? "the host's call" : "on the device");
            case "cpu.read" -> List.of(params.count("threads") + " threads");
            case "cpu.copy", "cpu.triad" -> List.of(params.count("threads") + " threads", "read + write");
            default ->
                List.of(
                        params.text("phase").orElse(""),
                        params.count("m") == 0
                                ? ""
                                : params.count("m") + "x" + params.count("n") + "x" + params.count("k"));
        };
        return words.stream().filter(word -> !word.isEmpty()).collect(Collectors.joining(", "));
    }

    private static List<String> hostLink(Measurement measurement) {
        Params params = measurement.params();
        return List.of(
                params.is("pinned", true) ? "pinned" : "pageable",
                measurement.id().equals("host.bidir")
                        ? "both ways"
                        : params.is("contended", true) ? "other way busy" : "one way",
                params.is("concurrent", true) ? "all GPUs at once" : "");
    }

    private static String path(Params params) {
        return params.is("peer_requested", false)
                ? "peer access off"
                : params.is("peer_access", false) ? "via host" : "";
    }
}
