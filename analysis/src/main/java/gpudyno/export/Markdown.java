package gpudyno.export;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds GitHub's Markdown, a block at a time. Blocks are written as given, so others' words go through {@link #text}. */
public final class Markdown {
    /** An underscore within a word is no emphasis, and ids are full of them. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]<>|~&$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");

    /** A backslash does not stop a mention, a reference to an issue, an emoji or a bare link. A word joiner does. */
    private static final Pattern LINKS = Pattern.compile("[@#]|:(?=\\S)|(?<=www)(?=\\.)");

    private final StringJoiner blocks = new StringJoiner("\n\n", "", "\n");

    /** The text as it reads, on one line, anywhere but at the start of a block. */
    public static String text(String raw) {
        String escaped =
                MARKUP.matcher(raw.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ")).replaceAll("\\\\$0");
        return LINKS.matcher(escaped).replaceAll("$0&#8288;");
    }

    public Markdown block(String markdown) {
        blocks.add(markdown);
        return this;
    }

    public Markdown list(List<String> items) {
        return items.isEmpty() ? this : block("- " + String.join("\n- ", items));
    }

    /** {@code alignments} has an L or an R for each column. Without rows there is no table. */
    public Markdown table(String alignments, List<String> headings, List<List<String>> rows) {
        List<String> rule = alignments
                .chars()
                .mapToObj(side -> side == 'R' ? "---:" : "---")
                .toList();
        return rows.isEmpty()
                ? this
                : block(Stream.concat(Stream.of(headings, rule), rows.stream())
                        .map(cells -> "| " + String.join(" | ", cells) + " |")
                        .collect(Collectors.joining("\n")));
    }

    @Override
    public String toString() {
        return blocks.toString();
    }
}
