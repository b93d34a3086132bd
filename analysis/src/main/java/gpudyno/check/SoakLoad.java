package gpudyno.check;

import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Param;
import gpudyno.result.Result;
import gpudyno.result.SoakSample;
import java.util.ArrayList;
import java.util.List;

/** One load of a soak on all its GPUs, and when it began. The time between loads is not counted. */
public record SoakLoad(List<Measurement> gpus, double startSeconds) {
    /** The loads that ran, in their order. */
    public static List<SoakLoad> of(Result result) {
        List<SoakLoad> loads = new ArrayList<>();
        Groups.of(
                        result.measurements().stream()
                                .filter(one -> !one.timeline().isEmpty()
                                        && one.devices().size() == 1),
                        SoakLoad::key)
                .values()
                .forEach(gpus -> loads.add(new SoakLoad(
                        gpus, loads.isEmpty() ? 0 : loads.get(loads.size() - 1).endSeconds())));
        return loads;
    }

    /** Equal for the measurements of one load. */
    static List<Object> key(Measurement soak) {
        return List.of(soak.id(), soak.params().text(Param.DTYPE), soak.params().count(Param.REPETITION));
    }

    public String id() {
        return gpus.get(0).id();
    }

    /** Its number type if that sets it apart, or else its id. */
    public String label() {
        return gpus.get(0)
                .params()
                .text(Param.DTYPE)
                .filter(any -> gpus.get(0).is(Metric.SOAK_GEMM))
                .orElse(id());
    }

    public double endSeconds() {
        return gpus.stream()
                .flatMap(gpu -> timeline(gpu).stream())
                .mapToDouble(SoakSample::seconds)
                .max()
                .orElse(startSeconds);
    }

    /** One GPU's samples, timed from the start of the whole soak. */
    public List<SoakSample> timeline(Measurement gpu) {
        return gpu.timeline().stream()
                .map(sample -> new SoakSample(startSeconds + sample.seconds(), sample.value(), sample.telemetry()))
                .toList();
    }
}
