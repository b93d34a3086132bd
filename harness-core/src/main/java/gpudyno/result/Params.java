package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Named values in a fixed order. Whole numbers are held as longs, so a value equals itself after a round trip. */
public final class Params {
    public static final Params NONE = new Params(Map.of());

    private final Map<String, Object> values;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    private Params(Map<String, Object> values) {
        Map<String, Object> plain = new LinkedHashMap<>();
        values.forEach((key, value) -> plain.put(key, plain(value)));
        this.values = Collections.unmodifiableMap(plain);
    }

    public static Params of(String key, Object value) {
        return NONE.with(key, value);
    }

    public Params with(String key, Object value) {
        return with(new Params(Map.of(key, value)));
    }

    public Params with(Params more) {
        Map<String, Object> merged = new LinkedHashMap<>(values);
        merged.putAll(more.values);
        return new Params(merged);
    }

    public boolean is(String key, Object value) {
        return plain(value).equals(values.get(key));
    }

    public Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key)).map(String::valueOf);
    }

    /** The whole number under {@code key}, or 0 if there is none. */
    public long count(String key) {
        return values.get(key) instanceof Number number ? number.longValue() : 0;
    }

    @JsonValue
    public Map<String, Object> asMap() {
        return values;
    }

    private static Object plain(Object value) {
        if (value instanceof Keyword keyword) {
            return keyword.keyword();
        }
        return value instanceof Integer whole ? Long.valueOf(whole.longValue()) : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Params params && values.equals(params.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
