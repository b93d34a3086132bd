package gpudyno.series;

import gpudyno.catalog.Peak;
import gpudyno.catalog.Peaks;
import gpudyno.catalog.TensorRating;
import gpudyno.probe.Formats;
import gpudyno.probe.TensorCounters;
import gpudyno.probe.TensorType;
import gpudyno.result.Device;
import gpudyno.result.Family;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Param;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** For each number type, the steps from the sparse headline down to a sustained GEMM. The terminal and the report share it. */
public record ComputeBreakdown(Result result, Peaks peaks) {
    public static final String TITLE = "From the headline to a sustained GEMM, in TFLOPS";
    public static final String ALIGNMENT = "LRRRRRRRR";
    public static final List<String> HEADINGS = List.of(
            "Type",
            "Sparse peak",
            "Sparse kernel",
            "Dense peak",
            "Dense kernel",
            "Per clock",
            "MHz",
            "Burst",
            "Sustained");
    public static final String LEGEND =
            "A kernel issues only tensor instructions. Per clock: the dense kernel's share of"
                    + " the rated work per clock.";

    /** One for each model of GPU and each type whose dense instruction was measured. Figures are medians over the GPUs. */
    public List<List<String>> rows() {
        List<List<Measurement>> byModel = Groups.of(
                        result.measurements().stream().filter(one -> one.ok() && !one.inSweep()),
                        one -> result.deviceOf(one).map(Device::model))
                .values()
                .stream()
                .filter(figures -> figures.stream().anyMatch(one -> one.is(Family.TENSOR)))
                .toList();
        return byModel.stream()
                .flatMap(figures ->
                        Stream.of(TensorType.values()).flatMap(type -> row(type, figures, byModel.size() > 1).stream()))
                .toList();
    }

    private Optional<List<String>> row(TensorType type, List<Measurement> figures, boolean nameModel) {
        List<Measurement> dense = pick(figures, type.id(), one -> !one.params().is(Param.SPARSE, true));
        List<Measurement> sparse = pick(figures, type.id(), one -> one.params().is(Param.SPARSE, true));
        if (dense.isEmpty()) {
            return Optional.empty();
        }

        Optional<TensorRating> rating = peaks.tensor(dense.get(0));
        Measurement asSparse =
                dense.get(0).with(dense.get(0).devices(), dense.get(0).params().with(Param.SPARSE, true));
        return Optional.of(List.of(
                type
                        + (nameModel
                                ? result.deviceOf(dense.get(0))
                                        .map(gpu -> " on " + gpu.model())
                                        .orElse("")
                                : ""),
                peak(peaks.tensor(asSparse)),
                median(sparse),
                peak(rating),
                median(dense),
                rating.flatMap(rated -> counter(dense, counters -> 100 * counters.perClock() / rated.perClock()))
                        .map(share -> String.format(Locale.ROOT, "%.1f%%", share))
                        .orElse(""),
                counter(dense, TensorCounters::clockMhz)
                        .map(mhz -> String.valueOf(Math.round(mhz)))
                        .orElse(""),
                median(pick(figures, gemm(type), one -> one.params().is(Param.PHASE, "burst"))),
                median(pick(figures, gemm(type), one -> one.params().sustained()))));
    }

    private static List<Measurement> pick(List<Measurement> figures, String id, Predicate<Measurement> wanted) {
        return figures.stream()
                .filter(one -> one.id().equals(id) && wanted.test(one))
                .toList();
    }

    private static String peak(Optional<TensorRating> rating) {
        return rating.map(TensorRating::peak).map(Peak::text).orElse("");
    }

    private static String median(List<Measurement> figures) {
        return figures.isEmpty() ? "" : Formats.figure(Series.median(figures));
    }

    private static Optional<Double> counter(List<Measurement> figures, ToDoubleFunction<TensorCounters> read) {
        List<Double> values = figures.stream()
                .flatMap(one -> TensorCounters.of(one).stream())
                .map(read::applyAsDouble)
                .toList();
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(Spread.of(values).median());
    }

    private static String gemm(TensorType type) {
        return Family.GEMM.keyword() + "." + type.keyword();
    }
}
