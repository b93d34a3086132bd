package gpudyno.check;

import gpudyno.catalog.Interconnect;
import gpudyno.probe.Formats;
import gpudyno.result.Device;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds like GPUs of one node whose firmware differs. */
record VbiosCheck(MeasuredMachine machine, FindingCollector collector) {
    void judge() {
        Groups.of(
                        machine.result.devices().stream()
                                .filter(gpu -> vbios(gpu).isPresent()),
                        gpu -> List.of(gpu.node(), gpu.model()))
                .values()
                .forEach(this::judge);
    }

    private void judge(List<Device> alike) {
        Map<String, List<Device>> byVersion =
                Groups.of(alike.stream(), gpu -> vbios(gpu).orElseThrow());
        if (byVersion.size() < 2) {
            return;
        }
        String versions = byVersion.entrySet().stream()
                .map(version -> version.getKey() + " on " + Formats.devices(indices(version.getValue())))
                .collect(Collectors.joining("; "));
        // The GPUs of a baseboard are updated together, while single cards come from many makers and years.
        boolean baseboard = machine.accelerator(alike.get(0).index())
                .filter(card -> card.alwaysSwitched() || card.interconnect() == Interconnect.NVLINK_MESH)
                .isPresent();
        Explanation differs = Explanation.of(
                "like GPUs differ in their VBIOS, so their clocks and power limits may too: " + versions);
        collector.add(
                baseboard
                        ? Finding.Severity.WARN.finding(
                                "vbios-differs",
                                differs.suspecting("a replaced GPU", "an update that was left unfinished")
                                        .next("ask the provider for one firmware version on the node"),
                                indices(alike))
                        : Finding.Severity.INFO.finding("vbios-differs", differs, indices(alike)));
    }

    private static Optional<String> vbios(Device gpu) {
        return gpu.fromBoard(Device.Board::vbios);
    }

    private static List<Integer> indices(List<Device> gpus) {
        return gpus.stream().map(Device::index).toList();
    }
}
