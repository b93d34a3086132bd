package gpudyno.check;

import gpudyno.catalog.Interconnect;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.Diagnosis;
import gpudyno.result.Family;
import gpudyno.result.Finding.Severity;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Telemetry;
import java.util.List;

/**
 * The likely causes of a low figure, from whatever else the result shows, and what to do next. A warning means that the
 * part is usable, so only a failure asks for a repair.
 */
record LikelyCauses(MeasuredMachine machine) {
    static final String ACS = "ACS or the IOMMU sends peer traffic through the CPU";
    static final String CHECK_ACS =
            "on bare metal, look for SrcValid+ in `sudo lspci -vvv` and for iommu=pt on the kernel's command line; in a virtual machine, ask whoever runs the host";
    static final String MEASURE_AGAIN =
            "measure again; if the figure stays low, stop and start the instance to get another host";

    /** {@code share} is the figure over what it should be. */
    Diagnosis of(Measurement low, double share, Severity severity) {
        Device device = machine.result.deviceOf(low).orElseThrow();
        if (!Platform.of(device).monitored()) {
            // Without sensors, nothing narrows the usual causes down.
            return low.is(Family.HOST)
                    ? new Diagnosis(
                            List.of("a far NUMA node", "a busy host", "a downgraded PCIe link"),
                            "allow the CPUs that `"
                                    + machine.platform().advice().listingTool()
                                    + "` lists for this GPU, and measure again")
                    : new Diagnosis("a throttled or weak chip", MEASURE_AGAIN);
        }
        return switch (low.family()) {
            case P2P -> link(low);
            case HOST -> hostLink(device, share, severity);
            default -> gpu(low, severity, "locked or lowered clocks", "another user of the GPU", "a weak chip");
        };
    }

    Diagnosis ofLowClock(Measurement low, Severity severity) {
        return gpu(low, severity, "locked or lowered clocks", "a low power limit");
    }

    Diagnosis ofLowWorkPerClock(Severity severity) {
        return new Diagnosis(
                List.of("another user of the GPU", "a limit in its firmware", "faulty tensor cores"),
                "measure again while `nvidia-smi` shows no other process" + replaceIf(severity));
    }

    private Diagnosis gpu(Measurement low, Severity severity, String... otherwise) {
        Device device = machine.result.deviceOf(low).orElseThrow();
        List<String> throttles =
                low.telemetry().stream().flatMap(Telemetry::throttles).toList();
        if (throttles.stream().anyMatch(HardwareCheck.HARMFUL_THROTTLES::contains)) {
            return new Diagnosis(
                    "throttling, which the GPU reported (" + String.join(", ", throttles) + ")",
                    "check its cooling and power supply with `nvidia-smi -q -d TEMPERATURE,PERFORMANCE`");
        }
        if (HardwareCheck.powerShare(device).filter(share -> share < 1).isPresent()) {
            return new Diagnosis("its lowered power limit", "ask for the default limit, and measure again");
        }
        if (machine.result.findings().stream()
                .anyMatch(finding ->
                        finding.kind().equals("gpu-busy") && finding.devices().contains(device.index()))) {
            return new Diagnosis("the other process on this GPU", "stop it, and measure again");
        }
        return new Diagnosis(
                throttles.contains("power-cap")
                        ? List.of("power throttling, which it reported", "a weak chip")
                        : List.of(otherwise),
                "compare its `nvidia-smi -q -d CLOCK,PERFORMANCE` with a good GPU's" + replaceIf(severity));
    }

    /** A lost generation or half the lanes halves a link; a far NUMA node costs less. */
    private Diagnosis hostLink(Device device, double share, Severity severity) {
        if (machine.superchip(device)) {
            return new Diagnosis(
                    List.of("host memory of another superchip", "NVLink-C2C links that are down"),
                    "run on the CPUs that `nvidia-smi topo -m` lists for this GPU, and see `nvidia-smi -q` for its C2C mode");
        }
        if (share < 0.65) {
            return new Diagnosis(
                    "a downgraded PCIe link, with fewer lanes or an older generation"
                            + machine.pcie(device)
                                    .map(link -> " (it reports " + link + ")")
                                    .orElse(""),
                    "read the link under load with `nvidia-smi --query-gpu=pcie.link.gen.current,pcie.link.width.current --format=csv`"
                            + (severity == Severity.FAIL ? ", and have the card reseated" : ""));
        }
        return new Diagnosis(
                List.of("host memory on a far NUMA node", "a PCIe switch that is shared with something busy"),
                "see `nvidia-smi topo -m`, and run on the CPUs that it lists for this GPU");
    }

    private Diagnosis link(Measurement low) {
        if (machine.staged(low)) {
            return new Diagnosis(
                    "without peer access the data crosses both host links, one of which is slow",
                    "look at host.h2d and host.d2h of both GPUs");
        }
        boolean far = machine.link(low.devices())
                .map(Link::path)
                .filter("SYS"::equals)
                .isPresent();
        return machine.nvlinks(low.devices())
                .map(links -> links > 0
                        ? nvlink(low)
                        : new Diagnosis(
                                far
                                        ? List.of("the path between CPU sockets", "a downgraded PCIe link", ACS)
                                        : List.of("a downgraded PCIe link", ACS),
                                "compare the GPUs' host links; then, " + CHECK_ACS))
                .orElse(new Diagnosis(
                        List.of("missing NVLinks", "a downgraded PCIe link"),
                        "add the output of `nvidia-smi topo -m`, and see `nvidia-smi nvlink -s`"));
    }

    Diagnosis nvlink(Measurement low) {
        String degraded = "NVLinks that are missing or degraded";
        return new Diagnosis(
                machine.accelerator(low)
                                .filter(card -> card.interconnect() != Interconnect.NVLINK_PAIRS)
                                .isPresent()
                        ? List.of(degraded)
                        : List.of(degraded, "a badly seated bridge"),
                "count the links that are up with `nvidia-smi nvlink -s`, and look for errors with `nvidia-smi nvlink -e`");
    }

    private static String replaceIf(Severity severity) {
        return severity == Severity.FAIL ? "; if the figure stays low, have it replaced" : "";
    }
}
