package gpudyno.report;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Peak;
import gpudyno.probe.Plan;
import gpudyno.probe.Unit;
import gpudyno.probe.Wording;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Params;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Names for figures and their families, including those that this version has never heard of. */
final class Names {
    /** A param of our own making, since one machine may have devices of two models. */
    static final String MODEL = "on";

    private Names() {}

    static String title(String id, Params params) {
        // The usual title of this one is its size, which a whole curve does not have.
        return id.equals("memory.latency") && params.count("bytes") == 0
                ? id
                : Wording.title(Measurement.of(id, List.of(), 0, "", null, params, Params.NONE));
    }

    /** The titles, and after those that coincide, the params in which they differ. */
    static <T> List<String> apart(List<T> things, Function<T, String> title, Function<T, Params> params) {
        Map<String, List<T>> namesakes = Alike.by(things.stream(), title);
        return things.stream()
                .map(thing -> {
                    String own = title.apply(thing);
                    String extra = describe(params.apply(thing)
                            .without(shared(requireNonNull(namesakes.get(own)).stream()
                                    .map(params)
                                    .toList())));
                    return extra.isEmpty() ? own : own + ", " + extra;
                })
                .toList();
    }

    /** The keys that have one value in all of them. */
    static Set<String> shared(List<Params> all) {
        return all.get(0).asMap().entrySet().stream()
                .filter(entry -> all.stream().allMatch(params -> params.is(entry.getKey(), entry.getValue())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    static String describe(Params params) {
        return params.asMap().entrySet().stream()
                .map(entry -> entry.getKey().equals("bytes")
                        ? Numbers.bytes(params.count("bytes"))
                        : entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "));
    }

    static String family(String family) {
        return switch (family) {
            case "memory" -> "Device memory";
            case "host" -> "Host link";
            case "p2p" -> "Peer to peer";
            case "gemm" -> "GEMM";
            case "collective" -> "Collectives";
            case "cpu" -> "Host memory";
            case "launch" -> "Launch cost";
            default -> family;
        };
    }

    /** Its place in the plan, or after all of those. */
    static int rank(String id) {
        return Plan.IDS.contains(id) ? Plan.IDS.indexOf(id) : Plan.IDS.size();
    }

    static String axis(String unit) {
        return Unit.lowerIsBetter(unit) ? unit + ", lower is better" : unit;
    }

    static String peak(Peak peak) {
        return (peak.derived() ? "~" : "") + Numbers.text(peak.value());
    }
}
