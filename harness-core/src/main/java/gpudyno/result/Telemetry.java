package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One GPU's sensors while a probe ran. Clocks and power are medians, temperature and PCIe link are the highest seen,
 * and a throttle reason is listed if it lasted. A sensor that could not be read is absent, never zero. So is the
 * power of a probe that took under a second.
 *
 * @param timedOut true if a call to the driver did not return, and absent otherwise
 */
public record Telemetry(
        int device,
        int readings,
        @Nullable Integer smClockMhz,
        @Nullable Integer memoryClockMhz,
        @Nullable Integer powerWatts,
        @Nullable Integer temperatureCelsius,
        @Nullable Integer pcieGeneration,
        @Nullable Integer pcieWidth,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> throttleReasons,
        @Nullable Boolean timedOut) {
    /** The driver may report a hardware slowdown during any change of clocks, so a few readings prove nothing. */
    private static final int LEAST_THROTTLED_READINGS = 3;

    private static final double LEAST_THROTTLED_SHARE = 0.05;

    /** Sensors that answered in time. */
    public Telemetry(
            int device,
            int readings,
            @Nullable Integer smClockMhz,
            @Nullable Integer memoryClockMhz,
            @Nullable Integer powerWatts,
            @Nullable Integer temperatureCelsius,
            @Nullable Integer pcieGeneration,
            @Nullable Integer pcieWidth,
            @Nullable List<String> throttleReasons) {
        this(
                device,
                readings,
                smClockMhz,
                memoryClockMhz,
                powerWatts,
                temperatureCelsius,
                pcieGeneration,
                pcieWidth,
                throttleReasons,
                null);
    }

    public Optional<PcieLink> pcie() {
        return pcieGeneration == null || pcieWidth == null || pcieGeneration == 0
                ? Optional.empty()
                : Optional.of(new PcieLink(pcieGeneration, pcieWidth));
    }

    /** The throttle reasons, or none if they are unknown. */
    public Stream<String> throttles() {
        return Stream.ofNullable(throttleReasons).flatMap(List::stream);
    }

    /** Sums up single readings of one GPU. Too few of them leave its throttle reasons unknown. */
    public static Telemetry ofReadings(List<Telemetry> readings) {
        return joined(readings, Math.max(LEAST_THROTTLED_READINGS, LEAST_THROTTLED_SHARE * readings.size()));
    }

    /** Sums up summaries of one GPU, whose throttle reasons have all lasted. */
    public static Telemetry joined(List<Telemetry> summaries) {
        return joined(summaries, 1);
    }

    private static Telemetry joined(List<Telemetry> readings, double leastThrottled) {
        List<List<String>> reasons = present(readings, Telemetry::throttleReasons);
        return new Telemetry(
                readings.get(0).device,
                readings.stream().mapToInt(Telemetry::readings).sum(),
                pick(present(readings, Telemetry::smClockMhz), Spread::median),
                pick(present(readings, Telemetry::memoryClockMhz), Spread::median),
                pick(present(readings, Telemetry::powerWatts), Spread::median),
                pick(present(readings, Telemetry::temperatureCelsius), Spread::max),
                pick(present(readings, Telemetry::pcieGeneration), Spread::max),
                pick(present(readings, Telemetry::pcieWidth), Spread::max),
                reasons.size() < leastThrottled
                        ? null
                        : reasons.stream()
                                .flatMap(List::stream)
                                .distinct()
                                .filter(reason -> reasons.stream()
                                                .filter(seen -> seen.contains(reason))
                                                .count()
                                        >= leastThrottled)
                                .sorted()
                                .toList(),
                present(readings, Telemetry::timedOut).contains(true) ? true : null);
    }

    private static <T> List<T> present(List<Telemetry> readings, Function<Telemetry, @Nullable T> sensor) {
        return readings.stream().map(sensor).filter(Objects::nonNull).toList();
    }

    private static @Nullable Integer pick(List<Integer> values, ToDoubleFunction<Spread> statistic) {
        return values.isEmpty() ? null : (int) Math.round(statistic.applyAsDouble(Spread.of(values)));
    }
}
