package gpudyno.importing;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A JSON document inside a text, as in a Markdown fence or below a command line.
 *
 * @param surroundings the rest of the text, with every line where it was
 */
record EmbeddedJson(String document, String surroundings) {
    /** The first key of a result, of nvbandwidth, of nccl-tests and of nccom-test; or the first chip of neuron-ls. */
    static final Pattern OPENING = Pattern.compile(
            "\\{[^\"{}]{0,200}\"(?:schema_version\"|nvbandwidth\"|version\": ?\\d+,[^\"{}]{0,200}\"start_time\"|results\":[^\"]{0,200}\"size\\(B\\))"
                    + "|\\[[ \\r]*(?:\\n[^\"{}]{0,200})?\\{[^{}]{0,400}\"neuron_device\"");

    /** One that is followed by more is in a launcher's tag. */
    private static final Pattern CLOSING_BRACKET = Pattern.compile("](?=\\s*$|\\s*`)", Pattern.MULTILINE);

    /** What stands before the opening brace, such as a quote mark or a launcher's tag, is taken off every line. */
    static Optional<EmbeddedJson> in(String text) {
        Matcher opening = OPENING.matcher(text);
        if (!opening.find()) {
            return Optional.empty();
        }
        int start = opening.start();
        int brace = Math.max(start, text.lastIndexOf('}'));
        Matcher bracket = CLOSING_BRACKET.matcher(text);
        int last = text.charAt(start) == '[' && bracket.find(brace) ? bracket.start() : brace;
        int end = last > start ? last + 1 : text.length();
        String prefix = text.substring(text.lastIndexOf('\n', start) + 1, start).stripTrailing();
        String span = text.substring(start, end);
        return Optional.of(new EmbeddedJson(
                span.lines()
                        .map(line -> line.startsWith(prefix) ? line.substring(prefix.length()) : line)
                        .collect(Collectors.joining("\n")),
                text.substring(0, start) + span.replaceAll("[^\n]+", "") + text.substring(end)));
    }
}
