package gpudyno.probe;

import gpudyno.result.Metric;
import gpudyno.result.Param;
import gpudyno.result.Params;
import java.util.List;
import java.util.stream.Stream;

/** A load on all GPUs at once for minutes, verified throughout. It is measured a stretch at a time. */
public sealed interface Soak extends Probe permits GemmSoak, MemorySoak {
    List<String> IDS = Stream.of(Metric.SOAK_GEMM, Metric.SOAK_PULSE, Metric.SOAK_OVERLAP, Metric.SOAK_MEMORY)
            .map(Metric::id)
            .toList();

    double seconds();

    /** Names a load, such as "soak.gemm (fp8)", where its id alone does not. */
    static String name(String id, Params params) {
        return id
                + params.text(Param.DTYPE)
                        .filter(type -> IDS.contains(id) && !type.equals("fp16"))
                        .map(type -> " (" + type + ")")
                        .orElse("");
    }
}
