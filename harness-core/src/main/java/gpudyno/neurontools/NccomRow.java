package gpudyno.neurontools;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One size of an nccom-test run, from its table or its JSON, whose keys are the table's headings.
 *
 * @param cells by heading
 */
public record NccomRow(Map<String, String> cells) {
    public static final String SIZE = "size(B)";

    /** The mean is what the tool's own bandwidths are made from. */
    private static final List<String> TIMES = List.of("time:avg(us)", "time(us)", "time:p50(us)");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(\\.\\d+)?([eE][+-]?\\d{1,2})?");

    public static boolean isReport(JsonNode document) {
        return document.path("results").valueStream().anyMatch(row -> row.has(SIZE));
    }

    public static List<NccomRow> allOf(JsonNode report) {
        return report.path("results")
                .valueStream()
                .map(row -> new NccomRow(row.propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, cell -> cell.getValue().asText()))))
                .toList();
    }

    /** 0 where a failed size lacks it. */
    public long bytes() {
        return number(SIZE).orElse(0.0).longValue();
    }

    public Optional<String> timeHeading() {
        return Stream.concat(
                        TIMES.stream(),
                        cells.keySet().stream()
                                .filter(name -> name.startsWith("time:"))
                                .sorted())
                .filter(cells::containsKey)
                .findFirst();
    }

    /** Absent for a size that failed. */
    public Optional<Double> seconds() {
        return timeHeading()
                .flatMap(this::number)
                .filter(micros -> micros > 0 && bytes() > 0)
                .map(micros -> micros / 1e6);
    }

    public Optional<Double> number(String heading) {
        return Optional.ofNullable(cells.get(heading))
                .filter(NUMBER.asMatchPredicate())
                .map(Double::valueOf);
    }
}
