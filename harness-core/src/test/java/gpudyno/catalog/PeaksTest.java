package gpudyno.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import gpudyno.mock.MockBackend;
import gpudyno.probe.DeviceChoice;
import gpudyno.probe.Engine;
import gpudyno.probe.Gemm;
import gpudyno.probe.GemmType;
import gpudyno.probe.HostCopy;
import gpudyno.probe.Inventory;
import gpudyno.probe.MemoryStream;
import gpudyno.probe.PeerCopy;
import gpudyno.probe.PeerProbe;
import gpudyno.probe.PeerRing;
import gpudyno.probe.Probe;
import gpudyno.probe.SkipReason;
import gpudyno.probe.StreamKind;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Link;
import gpudyno.result.Origin;
import gpudyno.result.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PeaksTest {
    private final Catalog catalog = new Catalog();

    private Optional<Peak> peak(List<Device> devices, List<Link> links, Probe probe) {
        Result result = new Result(
                1,
                Origin.MOCK,
                null,
                null,
                null,
                ExpectedHardware.NOTHING,
                null,
                Map.of(),
                Map.of(),
                List.of(),
                devices,
                links,
                List.of(),
                List.of(),
                List.of(),
                List.of());
        return new Peaks(catalog, result)
                .of(probe.without(SkipReason.INTERRUPTED).get(0));
    }

    private double peak(String machine, Probe probe) {
        Inventory inventory =
                new MockBackend(catalog, catalog.machine(machine), DeviceChoice.ALL, List.of(), 0, 0).inventory();
        return peak(inventory.devices(), inventory.links(), probe).orElseThrow().value();
    }

    private static Probe copy(int from, int to, boolean bothWays) {
        return new PeerCopy(from, to, bothWays, PeerProbe.Route.COPY_PUSH, 1);
    }

    @Test
    void aPairIsHeldAgainstTheLinkThatJoinsIt() {
        assertThat(peak("p5.48xlarge", copy(0, 7, false))).isEqualTo(450);
        assertThat(peak("p5.48xlarge", copy(0, 7, true))).isEqualTo(900);
        assertThat(peak("p3dn.24xlarge", copy(0, 1, false))).isEqualTo(25);
        assertThat(peak("4xh100-pcie", copy(0, 1, false))).isEqualTo(300);
        assertThat(peak("4xh100-pcie", copy(1, 2, false))).isCloseTo(63, within(0.1));
        assertThat(peak("4xh100-pcie", new PeerRing(List.of(0, 1, 2, 3), 1))).isCloseTo(63, within(0.1));
    }

    @Test
    void fp64IsHeldAgainstTheTensorRateWhereThereIsOne() {
        Probe fp64 = new Gemm(GemmType.FP64, List.of(0), 0, 0, null);
        assertThat(peak("h100-sxm", fp64)).isEqualTo(66.9);
        assertThat(peak("t4", fp64)).isEqualTo(0.25);
    }

    @Test
    void aGpuThatTheCatalogLacksIsHeldAgainstItsOwnAttributes() {
        // An A30, whose datasheet says 933 GB/s and 165 TFLOPS.
        List<Device> a30 = List.of(new Device(
                0,
                0,
                0,
                "NVIDIA A30",
                null,
                new Device.Chip(8, 0, 56, 1440, 0),
                new Device.Memory(1, 1L, 1215, 3072, true),
                null,
                null));
        Peak memory = peak(a30, List.of(), new MemoryStream(0, StreamKind.READ, Engine.KERNEL, 1, false))
                .orElseThrow();
        assertThat(memory.derived()).isTrue();
        assertThat(memory.value()).isCloseTo(933, within(0.5));
        assertThat(peak(a30, List.of(), new Gemm(GemmType.FP16, List.of(0), 0, 0, null))
                        .orElseThrow()
                        .value())
                .isCloseTo(165, within(0.5));
    }

    @Test
    void aHostCopyBothWaysIsHeldAgainstTwiceTheLink() {
        assertThat(peak("t4", new HostCopy(List.of(0), List.of(HostCopy.Direction.values()), true, 1)))
                .isCloseTo(31.5, within(0.1));
    }
}
