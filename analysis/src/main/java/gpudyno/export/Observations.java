package gpudyno.export;

import gpudyno.probe.GemmType;
import gpudyno.result.Device;
import gpudyno.result.InputException;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the results say about the GPUs of a config. GPUs that work together wait for the slowest, so that one is taken;
 * of several results, the median.
 */
record Observations(Subject subject) {
    Optional<Sourced> memoryGib() {
        return acrossResults(result -> subject.devices(result).stream()
                .map(Device::memory)
                .filter(memory -> memory != null && memory.bytes() > 0)
                .map(memory -> measured((double) memory.bytes() / Numbers.GIB, "the driver's total, in GiB"))
                .min(Comparator.comparingDouble(Sourced::value)));
    }

    /** Reading, because decoding a token reads the weights. */
    Optional<Sourced> memoryBandwidth() {
        return Stream.of("memory.read", "memory.triad", "memory.copy")
                .flatMap(id -> slowest(id, "GB/s", id, params -> !params.is("sweep", true)).stream())
                .findFirst();
    }

    Optional<Sourced> tflops(GemmType type) {
        return slowest(type.id(), "TFLOPS", type.id() + ", sustained", params -> params.is("phase", "sustained"))
                .or(() -> slowest(
                        type.id(), "TFLOPS", type.id() + ", burst (sustained was not measured)", params -> true));
    }

    /** In a ring all-reduce the bus bandwidth is the rate of the slowest hop. */
    Optional<Sourced> busBandwidth() {
        return acrossResults(this::ring)
                .or(() -> slowest("p2p.bandwidth", "GB/s", "p2p.bandwidth", Observations::defaultRoute)
                        .map(pair -> Sourced.derived(
                                pair.value(),
                                pair.explanation()
                                        + ", with the other links idle; no ring or all-reduce was measured")));
    }

    /** In microseconds: the median over the pairs. */
    Optional<Sourced> copyLatency() {
        return acrossResults(result -> {
            List<Measurement> copies = among(result, "p2p.latency", "us")
                    .filter(copy -> copy.params().is("method", "copy") && defaultRoute(copy.params()))
                    .toList();
            return copies.isEmpty()
                    ? Optional.empty()
                    : Optional.of(measured(
                            Spread.of(copies.stream().map(Measurement::figure).toList())
                                    .median(),
                            "p2p.latency" + staging(copies)));
        });
    }

    private Optional<Sourced> ring(Result result) {
        List<Integer> gpus = indices(result);
        return result.measurements().stream()
                .filter(ring ->
                        usable(ring, "p2p.ring", "GB/s") && ring.devices().containsAll(gpus))
                .min(Comparator.comparingInt(ring -> ring.devices().size()))
                .map(ring -> Sourced.derived(
                        ring.figure(),
                        "the slowest hop of p2p.ring over " + ring.devices().size() + " GPUs" + staging(List.of(ring))
                                + "; no all-reduce was measured on as many"));
    }

    private Optional<Sourced> slowest(String id, String unit, String description, Predicate<Params> wanted) {
        return acrossResults(result -> {
            // A result may hold several engines or sizes, of which the best is what a GPU or pair can do.
            Map<List<Integer>, Double> best = among(result, id, unit)
                    .filter(measurement -> wanted.test(measurement.params()))
                    .collect(Collectors.toMap(Measurement::devices, Measurement::figure, Math::max));
            return best.values().stream()
                    .min(Double::compare)
                    .map(value -> measured(value, description + coverage(best.keySet())));
        });
    }

    private String coverage(Set<List<Integer>> measured) {
        long covered = measured.stream().flatMap(List::stream).distinct().count();
        return (measured.size() > 1 ? ", slowest of " + measured.size() : "")
                + (covered < subject.gpus() ? ", on only " + covered + " of the " + subject.gpus() + " GPUs" : "");
    }

    private Optional<Sourced> acrossResults(Function<Result, Optional<Sourced>> observation) {
        return Sourced.median(subject.results(), observation);
    }

    private Stream<Measurement> among(Result result, String id, String unit) {
        return onTheseGpus(result).filter(measurement -> usable(measurement, id, unit));
    }

    private Stream<Measurement> onTheseGpus(Result result) {
        List<Integer> gpus = indices(result);
        return result.measurements().stream()
                .filter(measurement -> !measurement.devices().isEmpty() && gpus.containsAll(measurement.devices()));
    }

    private List<Integer> indices(Result result) {
        return subject.devices(result).stream().map(Device::index).toList();
    }

    static boolean usable(Measurement measurement, String id, String unit) {
        if (!measurement.id().equals(id) || !measurement.ok()) {
            return false;
        }
        if (!unit.equals(measurement.unit())) {
            throw new InputException(
                    "a result gives " + id + " in " + measurement.unit() + ", but its unit is " + unit);
        }
        return measurement.figure() > 0;
    }

    private static boolean defaultRoute(Params params) {
        return !params.is("peer_requested", false);
    }

    private static String staging(List<Measurement> measurements) {
        return measurements.stream()
                        .anyMatch(measurement -> measurement.params().is("peer_access", false))
                ? " (through the host)"
                : "";
    }

    private static Sourced measured(double value, String explanation) {
        return new Sourced(value, Sourced.Basis.MEASURED, explanation);
    }
}
