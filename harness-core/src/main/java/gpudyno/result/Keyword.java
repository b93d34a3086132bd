package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum whose constants are written in lower case, with hyphens, in results and on the command line. */
public interface Keyword {
    String name();

    @JsonValue
    default String keyword() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
