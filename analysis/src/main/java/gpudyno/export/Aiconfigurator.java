package gpudyno.export;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Quantity;
import gpudyno.probe.GemmType;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A system file for ai-dynamo/aiconfigurator, in bytes and seconds. It is written line by line, so that each value
 * has its origin beside it. No number has an exponent, since the tool's YAML reader takes 3e-06 for a string.
 */
final class Aiconfigurator {
    private static final String SHIPPED = "not measured: as in the tool's own files";

    /** The tool looks NCCL's buffers up by the number of GPUs, which it caps at eight. */
    private static final int MOST_LISTED_GPUS = 8;

    private final ConfigFigures figures;
    private final ExportedMachine subject;
    private final FieldOrigins origins;
    private final List<String> lines = new ArrayList<>();

    Aiconfigurator(ConfigFigures figures) {
        this.figures = figures;
        this.subject = figures.subject();
        this.origins = new FieldOrigins(figures);
    }

    Export export() {
        Platform platform = subject.accelerator().map(Accelerator::platform).orElse(Platform.CUDA);
        if (platform != Platform.CUDA) {
            throw new NothingToExport(
                    "aiconfigurator plans for GPU serving frameworks, and has no model of a " + platform.fullNoun());
        }
        String name = subject.name();
        subject.request().mockNote().forEach(note -> lines.add("# " + note));
        lines.add("# Written by gpudyno for " + subject.gpus() + (subject.gpus() == 1 ? " GPU" : " GPUs")
                + " of a node.");
        lines.add("data_dir: data/" + name);
        lines.add("gpu:");
        memory();
        chip();
        lines.add("node:");
        node();
        lines.add("misc:");
        reserves();
        return new Export(
                String.join("\n", lines) + "\n",
                origins.notes(
                        name,
                        figures.peak() ? List.of() : figures.collectives().fit(0, Double::sum),
                        List.of(
                                "The tool takes kernel times from tables that a microbenchmark cannot supply, and without them gives bounds.",
                                "Save the config as " + name + ".yaml in a folder DIR, and give `aiconfigurator cli`:",
                                "  --systems-paths DIR --system " + name + " --database-mode SOL")));
    }

    /** The tool multiplies the two, so the measurement goes into the factor alone. */
    private void memory() {
        SourcedValue rate = figures.memoryBandwidth();
        SourcedValue peak =
                figures.rated().flatMap(DatasheetFigures::memoryBandwidth).orElse(rate);
        put("mem_bw", peak.times(1e9));
        put(
                "mem_bw_empirical_scaling_factor",
                figures.peak()
                        ? SourcedValue.derived(figures.memoryShare(), "the share in the result, or else a typical one")
                        : rate.times(1 / peak.value()).noting("as a share of mem_bw"));
        SizeCurve swept = SizeCurve.swept(subject, Metric.MEMORY_COPY);
        put(
                "mem_empirical_constant_latency",
                swept.isEmpty()
                        ? SourcedValue.placeholder(3e-6, SHIPPED + "; `gpudyno run --profile full` has the size sweep")
                        : new SourcedValue(
                                swept.rates().firstKey()
                                        / swept.rates().firstEntry().getValue()
                                        / 1e9,
                                SourcedValue.Basis.MEASURED,
                                "seconds: the smallest memory.copy of the size sweep"));
        putWhole("mem_capacity", figures.memoryGib().times(Numbers.GIB).noting("here in bytes"));
    }

    /** The tool holds its kernel tables against these, so they stay peaks. It calls every 16-bit type bfloat16. */
    private void chip() {
        SourcedValue sixteen = figures.peakTflops(GemmType.BF16)
                .or(() -> figures.peakTflops(GemmType.FP16))
                .orElseGet(figures::sixteenBitTflops);
        put("bfloat16_tc_flops", sixteen.times(1e12));
        for (GemmType type : List.of(GemmType.INT8, GemmType.FP8, GemmType.FP4)) {
            figures.peakTflops(type).ifPresent(rate -> put(type.keyword() + "_tc_flops", rate.times(1e12)));
        }
        figures.observed()
                .setting("the power limit, in W", device -> device.fromBoard(Device.Board::powerLimitWatts))
                .or(() -> subject.accelerator()
                        .flatMap(card -> card.value(Quantity.TDP))
                        .map(watts -> SourcedValue.datasheet(watts, "W")))
                .ifPresent(watts -> putWhole("power", watts));
        subject.accelerator()
                .map(card -> SourcedValue.datasheet(card.capability(), "the compute capability"))
                .or(() -> figures.observed()
                        .setting(
                                "the compute capability",
                                device -> Optional.ofNullable(device.chip()).map(Device.Chip::capability)))
                .ifPresent(version -> putWhole("sm_version", version));
    }

    private void node() {
        lines.add("  num_gpus_per_node: " + subject.gpus());
        put(
                "inter_node_bw",
                figures.networkPerGpu()
                        .map(rate -> rate.times(1e9))
                        .orElse(SourcedValue.placeholder(
                                1,
                                "unknown, but the tool needs a number; this one rules out pipelines and several nodes;"
                                        + " give --network or --instance")));
        put("intra_node_bw", figures.busBandwidth().times(1e9));
        figures.hostBandwidth().ifPresent(rate -> put("pcie_bw", rate.times(1e9)));
        // The tool adds it to a pipeline's send, which it always prices at the network's rate.
        put(
                "p2p_latency",
                figures.collectives()
                        .smallSend()
                        .orElse(SourcedValue.placeholder(1e-5, SHIPPED + "; a `full` job on two nodes measures it")));
    }

    private void reserves() {
        lines.add("  nccl_mem: # placeholder: " + SHIPPED);
        for (int gpus = 1; gpus <= MOST_LISTED_GPUS; gpus++) {
            lines.add("    " + gpus + ": " + (gpus == 1 ? 0 : gpus == 2 ? 342 : 392) * Numbers.MIB);
        }
        putWhole("other_mem", SourcedValue.placeholder(3.5 * Numbers.GIB, SHIPPED));
        // It becomes the name of a folder.
        lines.add("  nccl_version: '"
                + subject.results().stream()
                        .map(result -> String.valueOf(result.software().get("nccl")))
                        .map(version -> version.replaceFirst("\\+.*", ""))
                        .filter(version -> version.matches("\\d+(\\.\\d+)+"))
                        .findFirst()
                        .orElse("unknown")
                + "'");
    }

    private void put(String key, SourcedValue value) {
        line(key, origins.put(key, value));
    }

    private void putWhole(String key, SourcedValue value) {
        line(key, origins.putWhole(key, value));
    }

    private void line(String key, BigDecimal value) {
        List<ConfigField> fields = origins.fields();
        lines.add("  " + key + ": " + value.toPlainString() + " # "
                + fields.get(fields.size() - 1).origin());
    }
}
