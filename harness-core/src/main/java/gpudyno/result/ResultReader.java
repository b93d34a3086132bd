package gpudyno.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Collectors;

/** Reads a result document, or says what is wrong with it. */
public final class ResultReader {
    private ResultReader() {}

    /** Reads one result; {@code source} names it in messages. */
    public static Result read(InputStream input, String source) throws IOException {
        return read(parse(input, source), source);
    }

    /** The same for a document that has been parsed. */
    public static Result read(JsonNode document, String source) throws IOException {
        JsonNode version = document.path("schema_version");
        if (!version.isIntegralNumber() || version.asDouble() < 1) {
            throw new InputException(
                    source
                            + " is not a gpudyno result: expected a JSON object with a schema_version of 1 or more, as `gpudyno run` saves it");
        }
        if (version.asDouble() > Result.SCHEMA_VERSION) {
            throw new InputException(source + " has schema_version " + version + ", but this gpudyno reads up to "
                    + Result.SCHEMA_VERSION + ": use a newer gpudyno");
        }
        try {
            return Json.MAPPER.treeToValue(document, Result.class);
        } catch (JsonMappingException e) {
            String place = e.getPath().stream()
                    .map(step -> "/" + requireNonNullElse(step.getFieldName(), step.getIndex()))
                    .collect(Collectors.joining());
            String problem = e.getCause() instanceof IllegalArgumentException rule
                    ? rule.getMessage()
                    : "a value has the wrong type";
            throw new InputException(
                    source + " is a damaged result" + (place.isEmpty() ? "" : " at " + place) + ": " + problem, e);
        }
    }

    /** Parses one JSON document of any kind, or says where it is broken. */
    public static JsonNode parse(InputStream input, String source) throws IOException {
        try {
            return Json.MAPPER.readTree(input);
        } catch (JsonProcessingException e) {
            // Jackson has a type for only some of the places where a document can end.
            if (e.getOriginalMessage().startsWith("Unexpected end-of-input")) {
                throw new InputException(source + " is cut off: its JSON ends early", e);
            }
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new InputException(
                    source + " is damaged: expected one JSON document, but" + place + " found: "
                            + e.getOriginalMessage()
                                    .lines()
                                    .findFirst()
                                    .orElse("")
                                    .replaceFirst(" \\(bound as.*", ""),
                    e);
        }
    }
}
