package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Delivered;
import gpudyno.catalog.Quantity;
import gpudyno.check.Checker;
import gpudyno.importing.Inputs;
import gpudyno.probe.GemmType;
import gpudyno.result.Device;
import gpudyno.result.Finding;
import gpudyno.result.Numbers;
import gpudyno.result.Stated;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the user must know about an llm-analysis config, and cannot be told in it. */
record LlmAnalysisNotes(
        Subject subject,
        Observations observed,
        CollectiveObservations collectives,
        Optional<Ratings> rated,
        Catalog catalog) {
    static final String NOT_MEASURED = "NOT MEASURED";

    List<String> lines(String name, Map<String, Optional<Sourced>> fields) {
        List<String> lines = new ArrayList<>();
        if (subject.mock()) {
            lines.add("MOCK: this config comes from a simulated result, and says nothing about real hardware.");
        }
        lines.add(name + ", for " + subject.gpus() + (subject.gpus() == 1 ? " GPU:" : " GPUs:"));
        fields.forEach((key, field) -> lines.add(String.format(
                Locale.ROOT,
                "  %-35s %11s  %s",
                key,
                field.map(sourced -> Numbers.text(sourced.value())).orElse("null"),
                field.map(this::origin)
                        .orElse("unknown: the tool stops if it needs this; give --network or --instance"))));
        Function<String, Optional<Sourced>> written = key -> fields.getOrDefault(key, Optional.empty());
        collectives
                .busBandwidth()
                .flatMap(rate -> collectives.fit(
                        rate.value(),
                        written.apply("intra_node_min_message_latency")
                                .orElseThrow()
                                .value()))
                .ifPresent(lines::add);
        doubts().forEach(doubt -> lines.add("Warning: " + doubt));
        if (fields.values().stream()
                .flatMap(Optional::stream)
                .anyMatch(field -> field.explanation().endsWith(NOT_MEASURED))) {
            lines.add("Warning: fields marked " + NOT_MEASURED
                    + " are peaks beside measured ones, so predictions that rest on them are too fast.");
        }
        lines.add("");
        String flags = subject.request().peak()
                ? efficiencyFlags(rated.orElseThrow(), written.apply("inter_node_bandwidth_in_GB_per_sec"))
                : "";
        lines.add(
                subject.request().peak()
                        ? "These are peaks: use them with the efficiency flags below, which come from "
                                + (subject.results().isEmpty() ? "" : "the result or, failing that, from ")
                                + "what such hardware typically delivers."
                        : "These figures already hold the hardware's losses: an efficiency flag would discount them twice.");
        lines.add("The tool takes no path. Save the config as " + name + ".json, then:");
        lines.add("  cp " + name
                + ".json \"$(python3 -c 'import llm_analysis as m; print(m.__path__[0])')/gpu_configs/\"");
        lines.add("  python3 -m llm_analysis.analysis infer --model_name=NousResearch_Llama-2-7b-hf --gpu_name=" + name
                + " --tp_size=" + subject.gpus() + flags);
        return lines;
    }

    /** A config from a faulty or busy machine describes that machine, so what `check` holds against it is repeated. */
    private List<String> doubts() {
        return subject.results().stream()
                .flatMap(result -> {
                    List<Integer> used =
                            subject.devices(result).stream().map(Device::index).toList();
                    return Checker.check(
                                    List.of(new Inputs.Input(result, Optional.empty())), Stated.NOTHING, false, catalog)
                            .findings()
                            .stream()
                            .filter(finding -> finding.severity() != Finding.Severity.INFO
                                    && (finding.devices().isEmpty()
                                            || finding.devices().stream().anyMatch(used::contains)));
                })
                .map(Finding::message)
                .distinct()
                .toList();
    }

    private String origin(Sourced field) {
        boolean simulated = subject.mock() && field.basis() == Sourced.Basis.MEASURED;
        return field.basis().keyword() + (simulated ? " (mock)" : "") + ": " + field.explanation();
    }

    private String efficiencyFlags(Ratings ratings, Optional<Sourced> network) {
        String flags = flag(
                        "flops_efficiency",
                        share(observed.tflops(GemmType.FP16), Optional.of(ratings.tflops(Quantity.FP16)))
                                .orElse(ratings.typical(Delivered.GEMM_SUSTAINED)
                                        .value()))
                + flag(
                        "hbm_memory_efficiency",
                        share(observed.memoryBandwidth(), ratings.memoryBandwidth())
                                .orElse(ratings.typical(Delivered.MEMORY_READ).value()));
        Optional<Double> link = share(collectives.busBandwidth().or(observed::busBandwidth), ratings.linkBandwidth())
                .or(ratings::linkShare)
                .filter(any -> subject.gpus() > 1);
        return flags
                + link.map(share -> linkFlag("intra", share)).orElse("")
                + share(collectives.acrossNodes(), network)
                        .map(share -> linkFlag("inter", share))
                        .orElse("");
    }

    private static Optional<Double> share(Optional<Sourced> measured, Optional<Sourced> peak) {
        return measured.flatMap(part -> peak.map(whole -> part.value() / whole.value()));
    }

    /** These may be above 1, as they are where the switch reduces. */
    private static String linkFlag(String scope, double share) {
        return " --" + scope + "_node_memory_efficiency=" + Numbers.text(share);
    }

    /** The tool refuses these above 1. */
    private static String flag(String name, double share) {
        return " --" + name + "=" + Numbers.text(Math.min(1, share));
    }
}
