package gpudyno.preflight;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release number. A third part that was not given is taken to suffice. */
public record Version(int major, int minor, Optional<Integer> patch) {
    private static final Pattern FORM = Pattern.compile("(?i)v?(\\d{1,3})\\.(\\d{1,3})(?:\\.(\\d{1,3}))?(?:\\D.*)?");

    /** Reads such as {@code 1.13.2-aws} and {@code v2.1.0amzn3.0}. */
    public static Optional<Version> parse(String text) {
        return Optional.of(FORM.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(parts -> new Version(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Optional.ofNullable(parts.group(3)).map(Integer::valueOf)));
    }

    boolean before(String release) {
        Version other = parse(release).orElseThrow();
        return Arrays.compare(
                        new int[] {major, minor, patch.orElse(Integer.MAX_VALUE)},
                        new int[] {other.major, other.minor, other.patch.orElse(0)})
                < 0;
    }

    @Override
    public String toString() {
        return major + "." + minor + patch.map(third -> "." + third).orElse("");
    }
}
