package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** Something that the reader of a result should know and that is not a measurement. */
public record Finding(
        Severity severity,
        String kind,
        String message,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> devices) {
    public Finding {
        Fields.require(
                severity != null && kind != null && message != null,
                "a finding needs a severity, a kind and a message");
        devices = Fields.orEmpty(devices);
    }

    /** How much a finding matters. */
    public enum Severity implements Keyword {
        FAIL,
        WARN,
        INFO
    }

    public static Finding fail(String kind, String message, Integer... devices) {
        return new Finding(Severity.FAIL, kind, message, List.of(devices));
    }

    public static Finding warn(String kind, String message, Integer... devices) {
        return new Finding(Severity.WARN, kind, message, List.of(devices));
    }

    public static Finding info(String kind, String message) {
        return new Finding(Severity.INFO, kind, message, List.of());
    }
}
