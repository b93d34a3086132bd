package gpudyno.result;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Named values in a fixed order. Whole numbers are held as longs, so a value equals itself after a round trip. Two
 * small arrays hold them, because a long log has hundreds of thousands.
 */
public final class Params {
    public static final Params NONE = new Params(new String[0], new Object[0]);

    private final String[] keys;
    private final Object[] values;

    private Params(String[] keys, Object[] values) {
        this.keys = keys;
        this.values = values;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    private static Params from(Map<String, Object> map) {
        map.values().removeIf(Objects::isNull);
        return new Params(
                map.keySet().toArray(String[]::new),
                map.values().stream().map(Params::plain).toArray());
    }

    public static <T> Params of(Param<T> param, T value) {
        return NONE.with(param, value);
    }

    public static Params of(Param<Long> param, long value) {
        return NONE.with(param, value);
    }

    public static Params of(Param<String> param, Keyword value) {
        return NONE.with(param, value);
    }

    public <T> Params with(Param<T> param, T value) {
        return put(param.key(), value);
    }

    public Params with(Param<Long> param, long value) {
        return put(param.key(), value);
    }

    public Params with(Param<String> param, Keyword value) {
        return put(param.key(), value.keyword());
    }

    /** Replacing a value shares the keys with the original. */
    private Params put(String key, Object value) {
        int known = indexOf(key);
        int at = known < 0 ? keys.length : known;
        String[] newKeys = keys;
        if (known < 0) {
            newKeys = Arrays.copyOf(keys, at + 1);
            newKeys[at] = key;
        }
        Object[] newValues = Arrays.copyOf(values, newKeys.length);
        newValues[at] = plain(value);
        return new Params(newKeys, newValues);
    }

    public Params with(Params more) {
        Params merged = this;
        for (int i = 0; i < more.keys.length; i++) {
            merged = merged.put(more.keys[i], more.values[i]);
        }
        return merged;
    }

    public Params without(Param<?>... unwanted) {
        Params rest = this;
        for (Param<?> param : unwanted) {
            rest = rest.has(param) ? rest.withoutKeys(param.key()::equals) : rest;
        }
        return rest;
    }

    public Params without(Set<Param.Role> roles) {
        return withoutKeys(key -> roles.contains(Param.roleOf(key)));
    }

    public Params withoutKeys(Predicate<String> unwanted) {
        String[] keptKeys = new String[keys.length];
        Object[] keptValues = new Object[keys.length];
        int kept = 0;
        for (int i = 0; i < keys.length; i++) {
            if (!unwanted.test(keys[i])) {
                keptKeys[kept] = keys[i];
                keptValues[kept++] = values[i];
            }
        }
        return kept == keys.length ? this : new Params(Arrays.copyOf(keptKeys, kept), Arrays.copyOf(keptValues, kept));
    }

    public boolean has(Param<?> param) {
        return indexOf(param.key()) >= 0;
    }

    public <T> boolean is(Param<T> param, T value) {
        return plain(value).equals(get(param.key()));
    }

    public boolean is(Param<String> param, Keyword value) {
        return is(param, value.keyword());
    }

    public boolean sustained() {
        return is(Param.PHASE, "sustained");
    }

    /** Whether a copy between GPUs took the route that a program gets. */
    public boolean defaultRoute() {
        return !is(Param.PEER_REQUESTED, false);
    }

    /** Whether a copy had the link to itself, with pinned memory and by the default route. */
    public boolean undisturbed() {
        return !is(Param.PINNED, false) && !is(Param.CONTENDED, true) && !is(Param.CONCURRENT, true) && defaultRoute();
    }

    public Optional<String> text(Param<?> param) {
        return Optional.ofNullable(get(param.key())).map(String::valueOf);
    }

    /** The whole number, or 0 if there is none. */
    public long count(Param<Long> param) {
        return get(param.key()) instanceof Number number ? number.longValue() : 0;
    }

    /** The finite number, or 0 if there is none. */
    public double number(Param<Double> param) {
        return get(param.key()) instanceof Number number && Double.isFinite(number.doubleValue())
                ? number.doubleValue()
                : 0;
    }

    @JsonValue
    public Map<String, Object> asMap() {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.length; i++) {
            map.put(keys[i], values[i]);
        }
        return map;
    }

    void forEach(BiConsumer<String, Object> action) {
        for (int i = 0; i < keys.length; i++) {
            action.accept(keys[i], values[i]);
        }
    }

    private @Nullable Object get(String key) {
        int at = indexOf(key);
        return at < 0 ? null : values[at];
    }

    private int indexOf(String key) {
        return Arrays.asList(keys).indexOf(key);
    }

    private static Object plain(Object value) {

        return value instanceof Integer whole ? Long.valueOf(whole.longValue()) : value;
    }

    /** The order of the keys does not count. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Params params
                && keys.length == params.keys.length
                && (Arrays.equals(keys, params.keys)
                        ? Arrays.equals(values, params.values)
                        : IntStream.range(0, keys.length).allMatch(i -> values[i].equals(params.get(keys[i]))));
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int i = 0; i < keys.length; i++) {
            hash += keys[i].hashCode() * (values[i].hashCode() + 1);
        }
        return hash;
    }

    @Override
    public String toString() {
        return asMap().toString();
    }
}
