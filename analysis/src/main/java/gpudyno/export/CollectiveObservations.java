package gpudyno.export;

import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.check.Sweep;
import gpudyno.probe.CollectiveKind;
import gpudyno.probe.Wording;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What measured collectives say about the GPUs of a config. */
record CollectiveObservations(Subject subject, Catalog catalog) {
    /** Up to here a message's size adds little to its time. */
    private static final long SMALL_BYTES = 64 * Numbers.KIB;

    private static final long TINY_BYTES = 4 * Numbers.KIB;

    Optional<Sourced> busBandwidth() {
        return Sourced.median(
                subject.results(),
                result -> allReduce(result).map(sweep -> plateau(sweep, "on " + sweep.ranks() + " GPUs")));
    }

    /** In seconds. */
    Optional<Sourced> smallAllReduce() {
        return Sourced.median(
                subject.results(), result -> allReduce(result).flatMap(CollectiveObservations::smallTime));
    }

    /** That of the most nodes, or else the median of the pairs. An all-reduce can beat the network, so it will not do. */
    Optional<Sourced> acrossNodes() {
        return Sourced.median(subject.results(), result -> {
            List<Sweep> sweeps = sweeps(result, CollectiveKind.ALL_GATHER)
                    .filter(sweep -> nodes(sweep) > 1)
                    .toList();
            return sweeps.stream()
                    .filter(sweep -> !sweep.ofPair())
                    .max(Comparator.comparingLong(this::nodes)
                            .thenComparingDouble(sweep -> sweep.best().figure()))
                    .map(sweep -> plateau(sweep, "on " + sweep.ranks() + " GPUs of " + nodes(sweep) + " nodes"))
                    .or(() -> Sourced.median(sweeps, "pairs", sweep -> Optional.of(plateau(sweep, "on two nodes"))));
        });
    }

    /** How far {@code max(2(n-1)/n x size / bandwidth, latency)} is from each measured time. */
    Optional<String> fit(double gbPerSecond, double latencySeconds) {
        Map<Long, Double> ratios = new TreeMap<>();
        subject.results().stream()
                .flatMap(result -> allReduce(result).stream())
                .flatMap(sweep -> timed(sweep).stream())
                .collect(Collectors.groupingBy(
                        row -> row.params().count("bytes"),
                        Collectors.mapping(Measurement::seconds, Collectors.toList())))
                .forEach((bytes, seconds) -> ratios.put(
                        bytes,
                        Math.max(
                                        latencySeconds,
                                        CollectiveKind.ALL_REDUCE.busFactor(subject.gpus()) * bytes / gbPerSecond / 1e9)
                                / Spread.of(seconds).median()));
        return ratios.entrySet().stream()
                .max(Comparator.comparingDouble(size -> Math.abs(Math.log(size.getValue()))))
                .map(worst -> "The tool's all-reduce formula is within 10% of the measured time at "
                        + ratios.values().stream()
                                .filter(ratio -> Math.abs(ratio - 1) <= 0.1)
                                .count() + " of " + ratios.size()
                        + " sizes. It is furthest off at " + Numbers.bytes(worst.getKey()) + ", where it gives "
                        + Wording.percent(worst.getValue()) + " of that time.");
    }

    /** The best of the sweeps on as many GPUs of one node. */
    private Optional<Sweep> allReduce(Result result) {
        return sweeps(result, CollectiveKind.ALL_REDUCE)
                .filter(sweep -> sweep.ranks() == subject.gpus() && nodes(sweep) == 1)
                .max(Comparator.comparingDouble(sweep -> sweep.best().figure()));
    }

    private static Stream<Sweep> sweeps(Result result, CollectiveKind kind) {
        return Sweep.in(result).stream().filter(sweep -> Observations.usable(sweep.best(), kind.id(), "GB/s"));
    }

    private long nodes(Sweep sweep) {
        return sweep.nodes(
                subject.stated(),
                Optional.ofNullable(subject.stated().instance()).flatMap(catalog::findInstance));
    }

    private static Sourced plateau(Sweep sweep, String where) {
        Measurement best = sweep.best();
        Sourced rate = new Sourced(
                best.figure(),
                Sourced.Basis.MEASURED,
                "bus bandwidth of " + best.id() + " " + where + ", at "
                        + Numbers.bytes(best.params().count("bytes")));
        return sweep.levelledOff() ? rate : rate.noting("STILL RISING, so larger messages would do better");
    }

    private static Optional<Sourced> smallTime(Sweep sweep) {
        List<Measurement> rows = timed(sweep);
        long smallest = rows.stream()
                .mapToLong(row -> row.params().count("bytes"))
                .min()
                .orElse(Long.MAX_VALUE);
        List<Measurement> small = rows.stream()
                .filter(row -> row.params().count("bytes") <= Math.max(TINY_BYTES, smallest))
                .toList();
        return Optional.of(small)
                .filter(any -> smallest <= SMALL_BYTES)
                .map(any -> new Sourced(
                        Spread.of(small.stream().map(Measurement::seconds).toList())
                                .median(),
                        Sourced.Basis.MEASURED,
                        "seconds: the median collective.all_reduce of up to "
                                + Numbers.bytes(small.stream()
                                        .mapToLong(row -> row.params().count("bytes"))
                                        .max()
                                        .orElseThrow())
                                + " on " + sweep.ranks() + " GPUs"));
    }

    /** nccl-tests prints rows of no bytes, for which NCCL returns at once. */
    private static List<Measurement> timed(Sweep sweep) {
        return sweep.rows().stream()
                .filter(row -> row.params().count("bytes") > 0 && requireNonNullElse(row.seconds(), 0.0) > 0)
                .toList();
    }
}
