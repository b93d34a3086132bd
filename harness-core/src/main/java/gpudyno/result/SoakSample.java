package gpudyno.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One GPU during one stretch of a soak.
 *
 * @param seconds when the stretch ended, counted from the start of its load; it began when the one before it ended
 * @param value its mean rate, in the measurement's unit
 */
public record SoakSample(
        double seconds, double value, @Nullable Telemetry telemetry) {
    public SoakSample {
        Fields.require(
                Double.isFinite(value) && value > 0 && Double.isFinite(seconds) && seconds > 0,
                "a sample of a timeline needs a time and a value above zero");
    }

    public List<String> throttleReasons() {
        return telemetry == null ? List.of() : telemetry.throttles().toList();
    }
}
