package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that the reader of a result should know and that is not a measurement.
 *
 * @param label the result that it is about, where there may be several
 * @param file the file that shows it, with the {@code line} where that is known
 */
public record Finding(
        Severity severity,
        String kind,
        String message,
        @Nullable String label,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> devices,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> nodes,
        @Nullable String file,
        @Nullable Integer line) {
    public Finding {
        Fields.require(
                severity != null && kind != null && message != null,
                "a finding needs a severity, a kind and a message");
        devices = Fields.orEmpty(devices);
        nodes = Fields.orEmpty(nodes);
    }

    /** How much a finding matters, the worst first. */
    public enum Severity implements Keyword {
        FAIL,
        WARN,
        INFO;

        public Finding finding(String kind, String message, List<Integer> devices) {
            return new Finding(this, kind, message, null, devices, List.of(), null, null);
        }
    }

    public static Finding fail(String kind, String message, Integer... devices) {
        return Severity.FAIL.finding(kind, message, List.of(devices));
    }

    public static Finding warn(String kind, String message, Integer... devices) {
        return Severity.WARN.finding(kind, message, List.of(devices));
    }

    public static Finding info(String kind, String message) {
        return Severity.INFO.finding(kind, message, List.of());
    }

    public Finding withMessage(String text) {
        return new Finding(severity, kind, text, label, devices, nodes, file, line);
    }

    public Finding on(List<Integer> otherNodes, List<Integer> otherDevices) {
        return new Finding(severity, kind, message, label, otherDevices, otherNodes, file, line);
    }

    public Finding withLabel(@Nullable String name) {
        return new Finding(severity, kind, message, name, devices, nodes, file, line);
    }

    public Finding at(@Nullable String path, @Nullable Integer lineNumber) {
        return new Finding(severity, kind, message, label, devices, nodes, path, lineNumber);
    }

    /** Placed where an imported measurement was read. */
    public Finding at(Measurement source) {
        long number = source.details().count("line");
        return at(source.details().text("file").orElse(null), number == 0 ? null : (int) number);
    }
}
