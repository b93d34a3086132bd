package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a result was made.
 *
 * @param started an ISO 8601 instant
 * @param seconds how long it took; on the mock backend, by the model's clock
 * @param chosenDevices present if the user limited the run to some devices
 */
public record Run(
        List<String> command,
        @Nullable String profile,
        @Nullable String started,
        double seconds,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> chosenDevices) {
    public Run {
        command = Fields.orEmpty(command);
        chosenDevices = Fields.orEmpty(chosenDevices);
    }
}
