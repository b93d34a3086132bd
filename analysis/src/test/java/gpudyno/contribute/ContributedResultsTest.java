package gpudyno.contribute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import gpudyno.Logs;
import gpudyno.MockRuns;
import gpudyno.export.Export;
import gpudyno.export.ExportFormat;
import gpudyno.export.ExportRequest;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Json;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import gpudyno.verdict.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ContributedResultsTest {
    private static EntrySummary summary(String id, ObjectNode result) throws IOException {
        return Json.MAPPER.readValue(
                Entry.of(id, Samples.contribution(result), Logs.CATALOG).files().get(Entry.SUMMARY),
                EntrySummary.class);
    }

    private static ObjectNode t4Reading(double gbPerSecond, String... faults) {
        ObjectNode result = Samples.quick("t4", 1, faults);
        Samples.first(result, "memory.read").put("value", gbPerSecond);
        return result;
    }

    private static List<String> standing(Result result, EntrySummary... entries) {
        Verdict pass = new Verdict(Verdict.Outcome.PASS, "", List.of());
        Verdict noted = new ContributedResults(List.of(entries))
                .withReferences(pass, List.of(new SourcedResult(result)), ExpectedHardware.NOTHING, Logs.CATALOG);
        assertThat(Logs.complaints(noted)).isEmpty();
        return noted.findings().stream().map(Finding::message).toList();
    }

    private static ExportRequest request(Integer gpus, Double network) {
        return new ExportRequest(
                List.of(),
                new ExpectedHardware(null, null, null, network),
                Optional.ofNullable(gpus),
                false,
                Optional.empty(),
                Optional.empty());
    }

    @Test
    void aMachineStandsAmongTheHealthyOnesWithItsGpu() throws IOException {
        assertThat(standing(
                        Samples.result(t4Reading(270)),
                        summary("a", t4Reading(260)),
                        summary("b", t4Reading(250)),
                        summary("c", t4Reading(280)),
                        summary("faulty", t4Reading(100, "slow-gpu:0:0.4")),
                        summary("other", Samples.quick("l4", 1))))
                .contains("memory.read of 270.0 GB/s is 104% of the median of 3 contributed t4 (250.0 to 280.0),"
                        + " and above 2 of them");
    }

    @Test
    void aMockIsNamedAsOneAndASingleEntryByItsId() throws IOException {
        assertThat(standing(MockRuns.quick("t4", 1), summary("t4-x1", Samples.quick("t4", 1))))
                .isNotEmpty()
                .allMatch(note -> note.matches("the MOCK's .* is 100% of the [\\d.]+ of the contributed t4-x1"));
    }

    @Test
    void withoutEntriesBothUsesSaySo() {
        assertThat(standing(Samples.result(t4Reading(260))))
                .singleElement()
                .asString()
                .startsWith("no healthy t4 has been contributed");
        assertThatThrownBy(() -> new ContributedResults(List.of()).llmAnalysis("t4-x1", request(null, null)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("this jar has none yet");
    }

    @Test
    void aSummaryGivesTheConfigThatItsResultWould() throws IOException {
        ObjectNode result = Samples.quick("4xt4", 1);
        ContributedResults jar = new ContributedResults(List.of(summary("t4-x4", result)));
        Export direct = ExportFormat.LLM_ANALYSIS.export(
                new ExportRequest(
                        List.of(Samples.result(result)),
                        new ExpectedHardware(null, null, null, 12.5),
                        Optional.of(2),
                        false,
                        Optional.of("gpudyno-t4-x4-tp2"),
                        Optional.empty()),
                Logs.CATALOG);
        assertThat(jar.llmAnalysis("T4-x4", request(2, 12.5)).text()).isEqualTo(direct.text());
        assertThat(jar.llmAnalysis("t4-x4", request(null, null)).notes())
                .anyMatch(note -> note.contains("--tp_size=4 "));
        assertThatThrownBy(() -> jar.llmAnalysis("t4-x4", request(3, null))).hasMessageEndingWith("1, 2, 4");
        assertThatThrownBy(() -> jar.llmAnalysis("t4", request(null, null))).hasMessageContaining("this jar has t4-x4");
    }

    @Test
    void theConfigOfAFaultyMachineComesWithAWarning() throws IOException {
        ContributedResults jar = new ContributedResults(List.of(summary("slow", t4Reading(100))));
        assertThat(jar.llmAnalysis("slow", request(null, null)).notes())
                .anyMatch(note -> note.startsWith("Warning:") && note.contains("slow-gpu"));
    }
}
