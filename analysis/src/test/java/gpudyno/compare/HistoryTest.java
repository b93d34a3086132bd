package gpudyno.compare;

import static gpudyno.Edits.onDay;
import static gpudyno.MadeUp.figure;
import static gpudyno.MockRuns.quick;
import static org.assertj.core.api.Assertions.assertThat;

import gpudyno.Edits;
import gpudyno.Logs;
import gpudyno.MadeUp;
import gpudyno.MockRuns;
import gpudyno.probe.Profile;
import gpudyno.probe.Selection;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.Result;
import gpudyno.verdict.Verdict;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
    private static final String SLOW = "slow-gpu:1:0.7";

    private static Verdict compare(Result... results) {
        ResultSummary.Maker maker = new ResultSummary.Maker(ExpectedHardware.NOTHING, Logs.CATALOG);
        return Comparison.of(
                IntStream.range(0, results.length)
                        .mapToObj(at -> maker.of(results[at], "file-" + at))
                        .toList(),
                List.of(),
                false);
    }

    private static List<String> messages(Verdict verdict, String kind) {
        return verdict.findings().stream()
                .filter(finding -> finding.kind().equals(kind))
                .map(Finding::message)
                .toList();
    }

    private static Result day(int day, String... faults) {
        return onDay(quick("4xt4", day, faults), day);
    }

    /** A letter for each GPU's UUID. */
    private static Result withUuids(Result result, String letters) {
        return Edits.each(
                result,
                "devices",
                device -> device.withObjectProperty("board")
                        .put("uuid", "GPU-" + letters.charAt(device.get("index").asInt())));
    }

    private static Result seeded(Result result, int seed) {
        return Edits.whole(
                result,
                document -> document.withObjectProperty("run")
                        .putArray("command")
                        .add("--seed")
                        .add(String.valueOf(seed)));
    }

    @ParameterizedTest
    @CsvSource({
        "slow-gpu:1:0.92, slow-gpu",
        "slow-gpu:1:0.895, slow-gpu",
        "slow-gpu:1:0.7, slow-gpu",
        "slow-link:0-1:0.75, slow-link"
    })
    void aFaultThatBothTheResultAndItsHistoryShowIsListedOnce(String fault, String kind) {
        assertThat(messages(compare(day(1), day(2), day(3, fault)), kind)).hasSize(1);
    }

    @Test
    void aDriftKeepsTheCausesAndNextStepOfTheLatestResult() {
        assertThat(messages(compare(day(1), day(2), day(3, SLOW)), "slow-gpu"))
                .singleElement()
                .asString()
                .contains("the drift began", "Suspected: ", "Next: ");
    }

    @Test
    void mocksThatDifferOnlyInTheirSeedAreAFleet() {
        assertThat(compare(seeded(day(1, SLOW), 1), seeded(day(2), 2), seeded(day(3), 3))
                        .outcome())
                .isEqualTo(Verdict.Outcome.FAIL);
        assertThat(compare(seeded(day(1, SLOW), 1), seeded(day(2), 1), seeded(day(3), 1))
                        .outcome())
                .isEqualTo(Verdict.Outcome.PASS);
    }

    private static Result labelled(Result result, String label) {
        return Edits.whole(result, document -> document.put("label", label));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1000 1004 997 1002 995 1001      |
            1000 1004 997 980 965 950 935    | file-3
            1000 1004 997 800 802 799        | file-3
            1012 1000 1000 1000 700          | file-4
            1000 1004 800 1001 999           |
            1000 1000 1200 1000              |
            1000 930 1060 950 1040 940       |
            """)
    void aDriftIsNamedWithTheResultInWhichItBegan(String values, String onset) {
        List<String> each = List.of(values.split(" "));
        Verdict verdict = compare(IntStream.range(0, each.size())
                .mapToObj(at -> onDay(
                        MadeUp.result(1, Stream.of(figure("memory.read", "", Double.parseDouble(each.get(at)), 0))),
                        at + 1))
                .toArray(Result[]::new));
        assertThat(messages(verdict, "slow-gpu").stream()
                        .map(text -> text.replaceAll(".*drift began with (\\S+).*", "$1")))
                .containsExactlyElementsOf(Stream.ofNullable(onset).toList());
    }

    @Test
    void aHealthyMachinePassesAndIsNoFleet() {
        Verdict verdict =
                compare(IntStream.rangeClosed(1, 20).mapToObj(day -> day(day)).toArray(Result[]::new));
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.PASS);
        assertThat(verdict.findings()).extracting(Finding::kind).containsExactly("mock", History.KIND);
    }

    @Test
    void theVerdictIsTheLaterResultsInWhateverOrderTheyAreGiven() {
        Verdict verdict = compare(day(2), day(1, SLOW));
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.PASS);
        assertThat(messages(verdict, History.REPAIRED))
                .singleElement()
                .asString()
                .matches("GPU 1 is repaired.* 4\\d% faster");
        assertThat(Logs.complaints(compare(day(2, SLOW), day(1)))).containsExactly("fail slow-gpu [1]");
    }

    @Test
    void aFaultThatRemainsIsNotRepaired() {
        Verdict verdict = compare(day(1, SLOW, "corrupt:2"), day(2, SLOW));
        assertThat(Logs.complaints(verdict)).containsExactly("fail slow-gpu [1]");
        assertThat(messages(verdict, History.REPAIRED))
                .singleElement()
                .asString()
                .startsWith("GPU 2");
    }

    @Test
    void aRepairedFaultDoesNotHideALaterDrift() {
        assertThat(Logs.complaints(compare(day(1, SLOW), day(2, SLOW), day(3), day(4, "slow-gpu:1:0.95"))))
                .containsExactly("warn slow-gpu [1]");
    }

    @Test
    void aFailureThatWasNotTestedAgainIsNoPass() {
        Result memoryOnly = onDay(MockRuns.run("4xt4", new Selection(Profile.QUICK, List.of("memory"), 10), 2), 2);
        Verdict verdict = compare(day(1, "corrupt:1"), memoryOnly);
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.INCONCLUSIVE);
        assertThat(messages(verdict, History.UNTESTED))
                .singleElement()
                .asString()
                .contains("host.h2d", "GPU 1");

        Result soaked = onDay(MockRuns.soaked("4xt4", 600, "overheat:1"), 1);
        assertThat(compare(soaked, day(2)).outcome()).isEqualTo(Verdict.Outcome.INCONCLUSIVE);
        assertThat(compare(soaked, onDay(MockRuns.soaked("4xt4", 120), 2)).outcome())
                .isEqualTo(Verdict.Outcome.INCONCLUSIVE);
        assertThat(compare(soaked, onDay(MockRuns.soaked("4xt4", 600), 2), day(3))
                        .outcome())
                .isEqualTo(Verdict.Outcome.PASS);
    }

    @Test
    void aGpuIsFollowedByItsUuidWhenItsNumberAndTheLabelChange() {
        Result before = withUuids(day(1, "slow-gpu:1:0.95"), "abcd");
        Result after = labelled(day(2, "slow-gpu:3:0.95"), "moved");
        assertThat(compare(before, withUuids(after, "adcb")).findings())
                .anyMatch(finding -> finding.kind().equals(History.KIND))
                .noneMatch(finding -> finding.message().contains("than the earlier"));
        assertThat(messages(compare(before, withUuids(after, "abcd")), "slow-gpu"))
                .singleElement()
                .asString()
                .contains("GPU 3", "slower than the earlier");
    }

    @Test
    void aReplacedGpuEndsTheFaultAndBeginsAnew() {
        Verdict verdict = compare(withUuids(day(1, SLOW), "abcd"), withUuids(day(2), "axcd"));
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.PASS);
        assertThat(messages(verdict, History.REPLACED))
                .singleElement()
                .asString()
                .startsWith("GPU 1");
    }

    @Test
    void anotherMachineNeverClearsAFailure() {
        assertThat(Stream.of(
                        compare(day(1, SLOW), labelled(day(2), "other")),
                        compare(withUuids(day(1, SLOW), "abcd"), withUuids(day(2), "efgh")),
                        compare(withUuids(day(1, SLOW), "abcd"), labelled(withUuids(day(2), "afgh"), "other")),
                        compare(day(1, SLOW), day(1))))
                .allMatch(verdict -> verdict.outcome() == Verdict.Outcome.FAIL);
    }

    @Test
    void aFleetIsComparedByEachMachinesLatestResult() {
        Verdict verdict =
                compare(day(1, SLOW), day(2), labelled(day(2), "b"), labelled(day(2, "slow-gpu:2:0.95"), "c"));
        assertThat(messages(verdict, "group")).singleElement().asString().startsWith("3 machines");
        assertThat(Logs.complaints(verdict)).containsExactly("warn slow-gpu [2]");
    }
}
