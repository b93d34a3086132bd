package gpudyno.export;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.Machine;
import gpudyno.catalog.Quantity;
import gpudyno.probe.GemmType;
import gpudyno.result.InputException;
import gpudyno.result.Json;
import gpudyno.result.Numbers;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A GPU config for cli99/llm-analysis. That tool refuses unknown keys, divides by the intra-node bandwidth even on one
 * GPU, and silently invents a value for most keys that are left out. So all nine are written, and nothing else.
 */
final class LlmAnalysis {
    /** What every config that ships with the tool has. */
    private static final double TOOL_DEFAULT_LATENCY_SECONDS = 8e-6;

    private final Subject subject;
    private final Catalog catalog;
    private final Observations observed;
    private final CollectiveObservations collectives;
    private final Optional<Ratings> rated;
    private final boolean peak;

    LlmAnalysis(Subject subject, Catalog catalog) {
        this.subject = subject;
        this.catalog = catalog;
        this.observed = new Observations(subject);
        this.collectives = new CollectiveObservations(subject, catalog);
        this.rated = subject.machine().map(machine -> new Ratings(machine, subject.gpus(), catalog));
        this.peak = subject.request().peak();
    }

    Export export() {
        String name = name();
        Sourced int8 = int8();
        Map<String, Optional<Sourced>> fields = new LinkedHashMap<>();
        fields.put(
                "mem_per_GPU_in_GB",
                needed("the memory size", "memory", observed.memoryGib().or(() -> rated.map(Ratings::memoryGib))));
        fields.put(
                "hbm_bandwidth_in_GB_per_sec",
                needed(
                        "memory bandwidth",
                        "memory",
                        choose(observed.memoryBandwidth(), rated.flatMap(Ratings::memoryBandwidth))));
        fields.put(
                "intra_node_bandwidth_in_GB_per_sec",
                needed("the bandwidth between GPUs", "p2p", intraNodeBandwidth()));
        fields.put(
                "intra_node_min_message_latency",
                Optional.of(collectives.smallAllReduce().orElseGet(this::allReduceLatency)));
        fields.put(
                "peak_fp16_TFLOPS",
                needed(
                        "FP16 GEMM",
                        "gemm.fp16",
                        choose(observed.tflops(GemmType.FP16), rated.map(ratings -> ratings.tflops(Quantity.FP16)))));
        fields.put("peak_i8_TFLOPS", Optional.of(int8));
        fields.put("peak_i4_TFLOPS", Optional.of(int4(int8)));
        fields.put(
                "inter_node_bandwidth_in_GB_per_sec",
                peak ? networkRate() : collectives.acrossNodes().or(this::networkRate));

        Map<String, @Nullable Object> config = new LinkedHashMap<>();
        config.put("name", name);
        fields.forEach((key, field) -> config.put(
                key,
                field.map(sourced -> Numbers.significant(sourced.value(), 5)).orElse(null)));
        return new Export(
                Json.pretty(config),
                new LlmAnalysisNotes(subject, observed, collectives, rated, catalog).lines(name, fields));
    }

    private String name() {
        String model = subject.accelerator()
                .map(Accelerator::id)
                .orElseGet(
                        () -> subject.devices(subject.results().get(0)).get(0).model());
        String kind = (peak ? "-peak" : "") + (subject.mock() ? "-mock" : peak ? "" : "-measured");
        String name = subject.request()
                .name()
                .orElse("gpudyno-" + model.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-") + "-x"
                        + subject.gpus() + kind);
        // The tool's command line reads other names as numbers or paths.
        if (!name.matches("[A-Za-z][A-Za-z0-9._-]*")
                || Set.of("None", "True", "False").contains(name)) {
            throw new InputException(
                    "--name must begin with a letter, hold only letters, digits, '.', '_' and '-', and be no Python constant");
        }
        return subject.mock() && !name.contains("mock") ? name + "-mock" : name;
    }

    private Optional<Sourced> choose(Optional<Sourced> measured, Optional<Sourced> datasheet) {
        return peak
                ? datasheet
                : measured.or(() -> datasheet.map(
                        figure -> figure.value() > 0 ? figure.noting(LlmAnalysisNotes.NOT_MEASURED) : figure));
    }

    private Optional<Sourced> intraNodeBandwidth() {
        if (subject.gpus() == 1) {
            double any =
                    rated.flatMap(Ratings::linkBandwidth).map(Sourced::value).orElse(1.0);
            return Optional.of(new Sourced(
                    any, Sourced.Basis.PLACEHOLDER, "not measured: one GPU never uses it, but the tool divides by it"));
        }
        return choose(collectives.busBandwidth().or(observed::busBandwidth), rated.flatMap(Ratings::linkBandwidth));
    }

    /** The field is a floor on a whole all-reduce, which at best takes log2(n) steps to reduce and as many to spread. */
    private Sourced allReduceLatency() {
        int steps = 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(subject.gpus() - 1));
        return observed.copyLatency()
                .or(() -> rated.flatMap(Ratings::copyLatency))
                .filter(copy -> steps > 0)
                .map(copy -> Sourced.derived(
                        steps * copy.value() / 1e6,
                        "seconds: " + steps + " all-reduce steps of " + Numbers.text(copy.value()) + " us, from "
                                + copy.explanation() + "; no small all-reduce was measured on as many GPUs"))
                .orElse(new Sourced(
                        TOOL_DEFAULT_LATENCY_SECONDS,
                        Sourced.Basis.PLACEHOLDER,
                        "not measured: the tool's own default, in seconds"));
    }

    private Sourced int8() {
        return choose(observed.tflops(GemmType.INT8), rated.map(ratings -> ratings.tflops(Quantity.INT8)))
                .orElse(new Sourced(
                        0, Sourced.Basis.PLACEHOLDER, "not measured; 0 keeps the tool from assuming twice FP16"));
    }

    /** cuBLASLt has no INT4 GEMM to measure. */
    private Sourced int4(Sourced int8) {
        Sourced rating = rated.map(ratings -> ratings.tflops(Quantity.INT4))
                .orElse(new Sourced(
                        0,
                        Sourced.Basis.PLACEHOLDER,
                        "cannot be measured; 0 keeps the tool from assuming four times FP16"));
        if (rating.value() == 0 || int8.basis() != Sourced.Basis.MEASURED) {
            return rating;
        }
        double ratio =
                rating.value() / rated.orElseThrow().tflops(Quantity.INT8).value();
        return Sourced.derived(
                int8.value() * ratio,
                "INT8 times the datasheet's ratio of " + Numbers.text(ratio) + "; INT4 cannot be measured");
    }

    private Optional<Sourced> networkRate() {
        return Optional.ofNullable(subject.stated().networkGbPerSecond())
                .map(rate -> new Sourced(rate, Sourced.Basis.GIVEN, "--network: one node, one way"))
                .or(() -> subject.machine()
                        .flatMap(Machine::instance)
                        .map(instance -> Sourced.datasheet(
                                instance.networkGbPerSecond(),
                                instance.type() + " has " + Numbers.text(instance.networkGbps())
                                        + " Gbit/s, one way")));
    }

    private static Optional<Sourced> needed(String what, String prefix, Optional<Sourced> field) {
        return Optional.of(field.orElseThrow(() ->
                new NothingToExport(what + " was not measured, and the catalog lacks this GPU; use a result that has "
                        + prefix + ", or name the model with --gpu")));
    }
}
