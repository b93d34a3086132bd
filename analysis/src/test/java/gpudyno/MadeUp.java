package gpudyno;

import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Results with only the figures that a test gives them, so that its expected values can be worked out by hand. */
public final class MadeUp {
    private MadeUp() {}

    /** From text such as {@code "bytes=1024 pinned=true phase=burst"}. */
    public static Params params(String text) {
        Params params = Params.NONE;
        for (String pair : text.isBlank() ? new String[0] : text.strip().split(" +")) {
            String key = pair.substring(0, pair.indexOf('='));
            String value = pair.substring(key.length() + 1);
            params = value.matches("\\d+")
                    ? params.with(Param.unlisted(key), Long.valueOf(value))
                    : params.with(Param.unlisted(key), value.matches("true|false") ? Boolean.valueOf(value) : value);
        }
        return params;
    }

    public static Measurement figure(String id, String params, double value, Integer... devices) {
        String unit = id.startsWith("gemm") ? "TFLOPS" : id.endsWith("latency") ? "us" : "GB/s";
        return Measurement.of(id, List.of(devices), value, unit, null, params(params), Params.NONE);
    }

    /** On GPUs that the catalog lacks, which can only be held against each other. */
    public static Result result(int gpus, Stream<Measurement> figures) {
        return result(null, gpus, List.of(), figures);
    }

    public static Result result(String accelerator, int gpus, List<Link> links, Stream<Measurement> figures) {
        List<Device> devices = IntStream.range(0, gpus)
                .mapToObj(gpu -> new Device(gpu, 0, gpu, "Made-up GPU", accelerator, null, null, null, null))
                .toList();
        return new Result(
                1,
                Origin.MEASURED,
                null,
                null,
                null,
                ExpectedHardware.NOTHING,
                null,
                Map.of(),
                Map.of(),
                List.of(),
                devices,
                links,
                List.of(),
                List.of(),
                List.of(),
                figures.toList());
    }
}
