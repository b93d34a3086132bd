package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.probe.GemmType;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Json;
import gpudyno.result.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of an llm-analysis config. They can be kept, and written again without the result. */
public record LlmAnalysisConfig(int gpus, List<ConfigField> fields) {
    static final String NETWORK_KEY = "inter_node_bandwidth_in_GB_per_sec";
    static final String MEMORY_KEY = "hbm_bandwidth_in_GB_per_sec";
    static final Map<GemmType, String> GEMM_KEYS =
            Map.of(GemmType.FP16, "peak_fp16_TFLOPS", GemmType.INT8, "peak_i8_TFLOPS");
    static final String SAMPLE_MODEL = " --model_name=NousResearch_Llama-2-7b-hf";
    static final String NO_FLAGS =
            "These figures already hold the hardware's losses: an efficiency flag would discount them twice.";

    /** For the first so many GPUs of a result. */
    public static LlmAnalysisConfig of(Result result, int gpus, Catalog catalog) {
        ExportRequest request = new ExportRequest(
                List.of(result),
                ExpectedHardware.NOTHING,
                Optional.of(gpus),
                false,
                Optional.empty(),
                Optional.empty());
        return new LlmAnalysis(ConfigFigures.of(request, catalog)).config();
    }

    /** The same GPUs on another network, whose rate is one node's in GB/s. */
    public LlmAnalysisConfig withNetwork(double gbPerSecond) {
        ConfigField given = new ConfigField(
                NETWORK_KEY,
                FieldOrigins.rounded(gbPerSecond),
                "given: " + SourcedValue.givenNetwork(gbPerSecond).explanation());
        return new LlmAnalysisConfig(
                gpus,
                fields.stream()
                        .map(field -> field.key().equals(NETWORK_KEY) ? given : field)
                        .toList());
    }

    /** With the remarks between the fields' origins and the steps that install it. {@code reword} may call GPUs chips. */
    public Export export(String name, Optional<String> file, List<String> remarks, UnaryOperator<String> reword) {
        return new Export(
                text(ExportedMachine.checkedName(name)),
                Stream.of(
                                FieldOrigins.table(name, gpus, fields, reword),
                                remarks,
                                List.of(ConfigFigures.MODEL_ADVICE),
                                FieldOrigins.unmeasured(fields),
                                List.of("", NO_FLAGS),
                                steps(name, ConfigFile.of(file, name), List.of(), SAMPLE_MODEL))
                        .flatMap(List::stream)
                        .toList());
    }

    Optional<ConfigField> measured(String key) {
        return fields.stream()
                .filter(field -> field.key().equals(key) && field.origin().startsWith("measured:"))
                .findFirst();
    }

    String text(String name) {
        Map<String, @Nullable Object> config = new LinkedHashMap<>();
        config.put("name", name);
        fields.forEach(field -> config.put(field.key(), field.value()));
        return Json.pretty(config);
    }

    /** {@code commands} prepare what the flags name. */
    List<String> steps(String name, ConfigFile file, List<String> commands, String flags) {
        List<String> steps = new ArrayList<>(List.of(
                "llm-analysis loads configs only from its gpu_configs/ folder. " + file.lead() + ":",
                "  cp " + file.inShell()
                        + " \"$(python3 -c 'import llm_analysis as m; print(m.__path__[0])')/gpu_configs/\""));
        steps.addAll(commands);
        steps.add("  python3 -m llm_analysis.analysis infer --gpu_name=" + name + " --tp_size=" + gpus + flags);
        return steps;
    }
}
