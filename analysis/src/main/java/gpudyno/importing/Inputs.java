package gpudyno.importing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import gpudyno.catalog.Catalog;
import gpudyno.neurontools.ListedChip;
import gpudyno.neurontools.NccomRow;
import gpudyno.result.InputException;
import gpudyno.result.Result;
import gpudyno.result.ResultReader;
import gpudyno.result.Stated;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads files of any known format. Results stay apart; all the logs together become one result. */
public final class Inputs {
    private static final String EXPECTED =
            "expected a gpudyno result, or UTF-8 output of nccl-tests, p2pBandwidthLatencyTest, nvbandwidth, `nvidia-smi topo -m`, nccom-test or neuron-ls";

    /** JSON may follow a byte order mark, and Jackson reads UTF-16 too, whose zero bytes are passed over here. */
    private static final Pattern JSON_START =
            Pattern.compile("[\\s\\x00\\xEF\\xBB\\xBF\\xFE\\xFF]*(\\[[\\s\\x00]*)?\\{");

    private static final int PEEKED_BYTES = 1 << 16;

    private final List<Input> results = new ArrayList<>();
    private final List<ToolRun> runs = new ArrayList<>();

    /** A result, with the file that it came from unless it was made from logs. */
    public record Input(Result result, Optional<String> file) {}

    /** Reads one file, which {@code name} stands for in messages. */
    public void read(InputStream stream, String name) throws IOException {
        BufferedInputStream input = new BufferedInputStream(stream, 1 << 16);
        input.mark(PEEKED_BYTES);
        String start = new String(input.readNBytes(PEEKED_BYTES), ISO_8859_1);
        input.reset();
        if (JSON_START.matcher(start).lookingAt()) {
            readJson(input, name);
        } else if (EmbeddedJson.OPENING.matcher(start).find()) {
            EmbeddedJson parts =
                    EmbeddedJson.in(new String(input.readAllBytes(), UTF_8)).orElseThrow();
            readJson(new ByteArrayInputStream(parts.document().getBytes(UTF_8)), name);
            TextLog.read(new BufferedReader(new StringReader(parts.surroundings())), name).stream()
                    .filter(ToolRun::hasContent)
                    .forEach(runs::add);
        } else {
            add(TextLog.read(new BufferedReader(new InputStreamReader(input, UTF_8), 1 << 16), name), name);
        }
    }

    private void readJson(InputStream input, String name) throws IOException {
        JsonNode document = ResultReader.parse(input, name);
        if (document.has("schema_version")) {
            results.add(new Input(ResultReader.read(document, name), Optional.of(name)));
        } else if (document.has("nvbandwidth")) {
            add(List.of(NvbandwidthJson.read(document.get("nvbandwidth"), name)), name);
        } else if (ListedChip.isListing(document)) {
            add(List.of(NeuronListing.read(document, name)), name);
        } else if (NccomRow.isReport(document)) {
            add(List.of(NccomTable.read(document, name)), name);
        } else {
            add(
                    document.has("nccl_version") || document.has("results")
                            ? List.of(NcclJson.read(document, name))
                            : List.of(),
                    name);
        }
    }

    /** The gpudyno results among the files. */
    public List<Input> results() {
        return results;
    }

    /** The logs as one result, if there were any. Ask once. */
    public Optional<Result> logs(Stated stated, Optional<String> label, Catalog catalog) {
        return runs.isEmpty() ? Optional.empty() : Optional.of(new Assembly(stated, catalog).of(runs, label));
    }

    /** The results, and then the logs as one more. */
    public List<Input> all(Stated stated, Catalog catalog) {
        return Stream.concat(
                        results.stream(),
                        logs(stated, Optional.empty(), catalog)
                                .map(result -> new Input(result, Optional.empty()))
                                .stream())
                .toList();
    }

    private void add(List<ToolRun> found, String name) {
        List<ToolRun> useful = found.stream().filter(ToolRun::hasContent).toList();
        if (useful.isEmpty()) {
            throw new InputException(
                    name + (found.isEmpty() ? " is in no known format: " : " holds no complete figure: ") + EXPECTED);
        }
        runs.addAll(useful);
    }
}
