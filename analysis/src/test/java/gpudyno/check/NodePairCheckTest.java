package gpudyno.check;

import static org.assertj.core.api.Assertions.assertThat;

import gpudyno.Logs;
import gpudyno.probe.CollectivePlan;
import gpudyno.probe.Profile;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodePairCheckTest {
    /** The findings on pairs of one-GPU nodes whose all-gather reaches the given share of 40 GB/s. */
    static List<String> findings(int nodes, ToDoubleFunction<List<Integer>> share) {
        Device.Memory memory = new Device.Memory(8 * Numbers.GIB, 8 * Numbers.GIB, null, null, null);
        List<Device> devices = IntStream.range(0, nodes)
                .mapToObj(node -> new Device(node, node, 0, "NVIDIA H100 PCIe", "h100-pcie", null, memory, null, null))
                .toList();
        List<Measurement> rows = CollectivePlan.pairs(devices, Profile.QUICK).stream()
                .flatMap(List::stream)
                .filter(probe -> probe.bytes() == Numbers.GIB)
                .map(probe -> Measurement.of(
                        probe.id(),
                        probe.devices(),
                        40 * share.applyAsDouble(probe.group().nodes()),
                        "GB/s",
                        0.01,
                        probe.readings().get(0).params(),
                        Params.NONE))
                .toList();
        Result result = new Result(
                1,
                Origin.MEASURED,
                "job",
                null,
                null,
                new ExpectedHardware(null, null, null, 50.0),
                null,
                Map.of(),
                Map.of(),
                List.of(),
                devices,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                rows);
        return Checker.check(List.of(new SourcedResult(result)), ExpectedHardware.NOTHING, false, Logs.CATALOG)
                .findings()
                .stream()
                .filter(finding -> finding.severity() != Finding.Severity.INFO)
                .map(finding -> finding.severity().keyword() + " " + finding.kind() + " " + finding.nodes())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 8, 33})
    void whicheverNodeIsSlowIsNamedAlone(int nodes) {
        for (int slow : IntStream.range(0, nodes).toArray()) {
            assertThat(findings(nodes, pair -> pair.contains(slow) ? 0.5 : 1))
                    .containsExactly("fail slow-node [" + slow + "]");
        }
    }

    @Test
    void twoSlowNodesAreBothNamedEvenWhereTheyMeet() {
        assertThat(findings(16, pair -> pair.contains(0) ? 0.5 : pair.contains(15) ? 0.8 : 1))
                .containsExactly("fail slow-node [0]", "fail slow-node [15]");
    }

    @Test
    void twoSlowNodesOfFourAreNamed() {
        assertThat(findings(4, pair -> pair.equals(List.of(0, 3)) ? 1 : 0.6))
                .containsExactly("fail slow-node [1]", "fail slow-node [2]");
    }

    @Test
    void oneSlowPathBlamesNeitherOfItsNodes() {
        assertThat(findings(8, pair -> pair.equals(List.of(0, 7)) ? 0.5 : 1))
                .containsExactly("warn slow-node-pair [0, 7]");
    }

    @Test
    void healthyPairsPassAndEvenlySlowOnesFailAgainstTheNetwork() {
        assertThat(findings(8, pair -> 1 - 0.01 * pair.get(0))).isEmpty();
        assertThat(findings(8, pair -> 0.2)).containsExactly("fail slow-collective []");
    }
}
