package gpudyno.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks for record components that a JSON document may leave out. */
final class Fields {
    private Fields() {}

    static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : List.copyOf(list);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
