package gpudyno.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import gpudyno.Logs;
import gpudyno.MockRuns;
import gpudyno.probe.Profile;
import gpudyno.probe.Selection;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Json;
import gpudyno.result.Result;
import gpudyno.result.SoakSample;
import gpudyno.result.Telemetry;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakVerdictTest {
    private static List<Finding> complaints(Result result) {
        return Checker.check(result, ExpectedHardware.NOTHING, Logs.CATALOG).findings().stream()
                .filter(finding -> finding.severity() != Finding.Severity.INFO)
                .toList();
    }

    private static List<SoakSample> course(double... rates) {
        return IntStream.range(0, rates.length)
                .mapToObj(at -> new SoakSample(5 * (at + 1), rates[at], null))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"4xh100-sxm, 11", "g4dn.12xlarge, 8"})
    void aHealthyMachineComesThroughClean(String machine, int loads) {
        Result result = MockRuns.soaked(machine, 600);
        assertThat(result.measurements())
                .filteredOn(one -> one.is(Family.SOAK) && one.ok())
                .hasSize(4 * loads);
        assertThat(complaints(result)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "overheat:3|FAIL|decay|began to decay after 2 min, and fell by 35%|Suspected: overheating",
                "power-cap:3:0.6|WARN|power-limit|420 W of a default 700 W|ask for the default limit",
                "power-cap:3:0.6|WARN|power-limit|77% of|gemm.fp16 (sustained",
                "narrow-pcie:3|FAIL|narrow-pcie|the host link is PCIe 5 x8|rated for PCIe 5 x16",
                "narrow-pcie:3|FAIL|narrow-pcie|host.h2d|have the card reseated",
                "ecc:3|FAIL|ecc-error|uncorrectable ECC errors rose by 1|Suspected: faulty memory",
                "corrupt:3|FAIL|wrong-output|GPU 3|wrong output"
            })
    void eachFaultIsFoundOnItsGpuWithItsCause(
            String fault, Finding.Severity severity, String kind, String seen, String cause) {
        assertThat(complaints(MockRuns.soaked("4xh100-sxm", 600, fault)))
                .allSatisfy(finding -> assertThat(finding.devices()).containsExactly(3))
                .anySatisfy(finding -> {
                    assertThat(List.of(finding.severity(), finding.kind())).containsExactly(severity, kind);
                    assertThat(finding.message()).contains(seen, cause);
                });
    }

    @Test
    void aSoakByItselfFindsAGpuThatIsSlowFromTheStart() {
        Selection soakAlone = new Selection(Profile.QUICK, List.of("soak"), 10, 60, Optional.empty());
        assertThat(complaints(MockRuns.run("4xh100-sxm", soakAlone, 0, "slow-gpu:2:0.6")))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(Finding.Severity.FAIL);
                    assertThat(finding.message()).contains("GPU 2", "soak.gemm", "60% of");
                });
    }

    @Test
    void heatThatComesDuringTheOtherTypesShowsWhenTheFirstReturns() {
        // The first load ends after 83 s, and no other type runs long enough to be held against itself.
        assertThat(complaints(MockRuns.soaked("1xh100-sxm", 300, "overheat:0")))
                .filteredOn(finding -> finding.severity() == Finding.Severity.FAIL)
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.message()).contains("soak.gemm began to decay", "fell by 35%"));
    }

    @ParameterizedTest
    @CsvSource({"library, cublas", "k, 64"})
    void aLoadThatReturnsAsAnotherProductIsNotHeldAgainstTheFirst(String param, String value) {
        Consumer<ObjectNode> slower =
                one -> one.path("timeline").forEach(sample -> ((ObjectNode) sample).put("value", 9));
        Predicate<JsonNode> returned = one -> one.path("params").has("repeat");

        assertThat(inWords(changed("1xt4", returned, slower))).isEqualTo("FAIL decay");
        assertThat(inWords(changed(
                        "1xt4",
                        returned,
                        slower.andThen(one -> one.withObject("/params")
                                .set(
                                        param,
                                        Json.MAPPER.valueToTree(
                                                param.equals("k") ? (Object) Long.valueOf(value) : value))))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "soak.overlap, fp16, 2, WARN unproven",
        "soak.pulse, fp16, 2, WARN unproven",
        "soak.gemm, int8, 2, WARN unproven",
        "soak.overlap, fp16, 1, FAIL wrong-output",
        "soak.gemm, fp16, 2, 'FAIL wrong-output, FAIL wrong-output'"
    })
    void anUnprovenLoadThatFailsOnAllGpusFromItsStartIsInconclusive(String id, String type, int gpus, String expected) {
        Result result = changed(
                "2xt4",
                one -> one.path("id").asText().equals(id)
                        && one.at("/params/dtype").asText().equals(type)
                        && one.at("/devices/0").asInt() < gpus,
                one -> one.put("status", "failed")
                        .put("cause", "wrong-output")
                        .put("reason", "wrong output")
                        .remove(List.of("value", "spread", "seconds", "timeline")));

        assertThat(inWords(result)).isEqualTo(expected);
        assertThat(Checker.check(result, ExpectedHardware.NOTHING, Logs.CATALOG).outcome())
                .isEqualTo(expected.startsWith("WARN") ? Verdict.Outcome.INCONCLUSIVE : Verdict.Outcome.FAIL);
    }

    @Test
    void overheatingEscapesASoakThatIsTooShort() {
        assertThat(complaints(MockRuns.soaked("2xh100-sxm", 100, "overheat:1"))).isEmpty();
    }

    @Test
    void theFirstBoostAndOnePauseAreNoDecay() {
        assertThat(Decay.of(course(130, 100, 100, 100, 40, 100, 100, 100))
                        .orElseThrow()
                        .loss())
                .isZero();
    }

    @Test
    void aLastingDipIsADecayThoughItEnds() {
        Decay decay = Decay.of(course(100, 100, 100, 100, 90, 60, 60, 60, 100, 100, 100))
                .orElseThrow();
        assertThat(List.of(decay.early(), decay.low(), decay.beganSeconds())).containsExactly(100.0, 60.0, 20.0);
        assertThat(decay.recovered()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"5,''", "8,WARN decay"})
    void aSmallLossCountsOnlyIfItsSlowestPartWasThrottled(int throttledSoakSample, String expected) {
        List<SoakSample> timeline = new ArrayList<>(course(100, 100, 100, 100, 99, 98, 97, 96, 95, 94));
        SoakSample plain = timeline.get(throttledSoakSample);
        Telemetry hot = new Telemetry(0, 1, null, null, null, null, null, null, List.of("thermal"));
        timeline.set(throttledSoakSample, new SoakSample(plain.seconds(), plain.value(), hot));
        ObjectNode result = Json.MAPPER.valueToTree(MockRuns.soaked("1xt4", 60));
        ((ObjectNode) result.path("measurements")
                        .path(result.path("measurements").size() - 1))
                .set("timeline", Json.MAPPER.valueToTree(timeline));
        assertThat(inWords(Json.MAPPER.convertValue(result, Result.class))).isEqualTo(expected);
    }

    @Test
    void aFewMomentsAreNotJudged() {
        assertThat(Decay.of(course(100, 100, 100, 50, 50, 50))).isEmpty();
    }

    private static Result changed(String machine, Predicate<JsonNode> which, Consumer<ObjectNode> change) {
        ObjectNode result = Json.MAPPER.valueToTree(MockRuns.soaked(machine, 120));
        for (JsonNode one : result.path("measurements")) {
            if (which.test(one)) {
                change.accept((ObjectNode) one);
            }
        }
        return Json.MAPPER.convertValue(result, Result.class);
    }

    private static String inWords(Result result) {
        return complaints(result).stream()
                .map(finding -> finding.severity() + " " + finding.kind())
                .collect(Collectors.joining(", "));
    }
}
