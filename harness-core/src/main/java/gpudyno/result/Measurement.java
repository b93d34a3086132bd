package gpudyno.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One figure, or the reason why there is none.
 *
 * @param seconds the time of one operation
 * @param params what was measured; with the id and devices, unique in a result
 * @param details how it was measured: the timer, the variant that won, the error of a GEMM
 * @param timeline a soak's course, which is kept even if it ended without a value
 */
public record Measurement(
        String id,
        List<Integer> devices,
        Status status,
        @Nullable Double value,
        @Nullable String unit,
        @Nullable Double seconds,
        Params params,
        @Nullable Cause cause,
        @Nullable String reason,
        @Nullable Spread spread,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Double> samples,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Params details,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Telemetry> telemetry,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<SoakSample> timeline) {

    public Measurement {
        Fields.require(id != null, "a measurement needs an id");
        Fields.require(status != null, "a measurement needs a status of ok, skipped or failed");
        if (status == Status.OK) {
            Fields.require(
                    value != null && Double.isFinite(value) && value >= 0,
                    "a measurement is ok but has no valid value");
            Fields.require(unit != null, "a measurement has a value but no unit");
        } else {
            Fields.require(value == null, "a measurement was skipped or failed but has a value");
        }
        devices = Fields.orEmpty(devices);
        params = requireNonNullElse(params, Params.NONE);
        reason = reason == null ? null : Secrets.hideIn(reason);
        samples = Fields.orEmpty(samples);
        details = requireNonNullElse(details, Params.NONE);
        telemetry = Fields.orEmpty(telemetry);
        timeline = Fields.orEmpty(timeline);
    }

    /** A figure that comes without samples. */
    public static Measurement of(
            String id,
            List<Integer> devices,
            double value,
            String unit,
            @Nullable Double seconds,
            Params params,
            Params details) {
        return new Measurement(
                id, devices, Status.OK, value, unit, seconds, params, null, null, null, List.of(), details, List.of(),
                List.of());
    }

    /** The same in the metric's own unit. */
    public static Measurement of(
            Metric metric,
            List<Integer> devices,
            double value,
            @Nullable Double seconds,
            Params params,
            Params details) {
        return of(metric.id(), devices, value, metric.unit().symbol(), seconds, params, details);
    }

    public static Measurement without(
            String id, List<Integer> devices, Params params, Cause cause, String reason, Params details) {
        return new Measurement(
                id,
                devices,
                cause.status(),
                null,
                null,
                null,
                params,
                cause,
                reason,
                null,
                List.of(),
                details,
                List.of(),
                List.of());
    }

    public Measurement with(List<Integer> otherDevices, Params otherParams) {
        return new Measurement(
                id,
                otherDevices,
                status,
                value,
                unit,
                seconds,
                otherParams,
                cause,
                reason,
                spread,
                samples,
                details,
                telemetry,
                timeline);
    }

    public Measurement withDetails(Params more) {
        return new Measurement(
                id,
                devices,
                status,
                value,
                unit,
                seconds,
                params,
                cause,
                reason,
                spread,
                samples,
                details.with(more),
                telemetry,
                timeline);
    }

    public boolean ok() {
        return status == Status.OK;
    }

    /** Whether it is a point of a size sweep, which is small on purpose and says little by itself. */
    public boolean inSweep() {
        return params.is(Param.SWEEP, true);
    }

    public Metric metric() {
        return Metric.of(id);
    }

    public Family family() {
        Metric metric = metric();
        return metric == Metric.UNKNOWN ? Family.of(id) : metric.family();
    }

    public boolean is(Metric metric) {
        return id.equals(metric.id());
    }

    public boolean is(Family family) {
        return family() == family;
    }

    /** Whether it is one point of a curve over sizes. */
    public boolean onCurve() {
        return metric().onCurve(params);
    }

    public String title() {
        return Titles.of(id, params);
    }

    /** The part of its title in brackets. */
    public String qualifiers() {
        return Titles.qualifiers(id, params);
    }

    /** The size of its buffer or message, or 0. */
    public long bytes() {
        return params.count(Param.BYTES);
    }

    /** Whether another tool measured it. */
    public boolean imported() {
        return details.has(Param.TOOL);
    }

    /** How much of its device it used: less than 1 where only some of a chip's cores ran. */
    public double deviceShare() {
        long all = params.count(Param.CHIP_CORES);
        return all == 0 ? 1 : (double) params.count(Param.CORES) / all;
    }

    /** The value of a measurement that is {@link #ok}. */
    public double figure() {
        return requireNonNull(value, id);
    }
}
