package gpudyno.check;

import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Accelerator;
import gpudyno.diagnosis.JobFacts;
import gpudyno.host.HarmfulSetting;
import gpudyno.probe.LaunchCost;
import gpudyno.result.Device;
import gpudyno.result.Explanation;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Param;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds software settings and hosts that slow a healthy GPU. */
record SettingsCheck(MeasuredMachine machine, FindingCollector collector) {
    /** Published logs show 1.4 to 2.7 us for one call into the driver. */
    private static final double SLOW_CALL_MICROSECONDS = 10;

    void judge() {
        boolean acrossNodes = machine.result.measurements().stream()
                        .anyMatch(one -> one.params().count(Param.NODES) > 1)
                || requireNonNullElse(machine.stated.nodes(), 1) > 1
                || machine.result.software().containsKey(JobFacts.NODES);
        // A job across nodes has had its preflight, which named these node by node.
        boolean named = machine.result.findings().stream()
                .anyMatch(finding -> finding.kind().equals(HarmfulSetting.KIND));
        (named ? Map.<String, String>of() : harmfulVariables(acrossNodes, sharesNodes()))
                .forEach((setting, effect) -> collector.add(Finding.warn(
                        HarmfulSetting.KIND,
                        Explanation.of(setting + " " + effect)
                                .next("unset it, unless it works around a known fault"))));
        if (acrossNodes && machine.usesSockets()) {
            collector.add(Finding.warn(
                    "sockets",
                    Explanation.of("NCCL used TCP sockets between nodes")
                            .suspecting(
                                    "a missing or disabled plugin for the fabric", "a container without its devices")
                            .next("read the NET/ lines that NCCL_DEBUG=INFO prints")));
        }
        List<Measurement> slow = machine.ok(Family.LAUNCH)
                .filter(call -> call.is(Metric.LAUNCH_LATENCY)
                        && !call.params().is(Param.METHOD, LaunchCost.Method.DEVICE)
                        && call.figure() > SLOW_CALL_MICROSECONDS)
                .toList();
        if (!slow.isEmpty()) {
            collector.add(Finding.warn(
                            "slow-host",
                            Explanation.of("a call into the driver takes the host "
                                            + FindingCollector.span(
                                                    slow.stream().mapToDouble(Measurement::figure))
                                            + " us, where 1.5 to 3 is usual")
                                    .suspecting(
                                            "a slow or throttled host CPU",
                                            "a CPU quota",
                                            "a sandbox that traps driver calls")
                                    .next(
                                            "check the CPU governor and the container's CPU limit; small kernels and small collectives will suffer"))
                    .at(slow.get(0)));
        }
    }

    /** Whether any node has several GPUs in the job. A bare table does not show it. */
    private boolean sharesNodes() {
        List<Device> devices = machine.result.devices();
        return devices.isEmpty()
                || devices.size()
                        > devices.stream().map(Device::node).distinct().count();
    }

    /** The effect of each harmful setting, by its text. */
    Map<String, String> harmfulVariables(boolean acrossNodes, boolean withinNodes) {
        Map<String, String> found = new TreeMap<>();
        boolean switched = machine.result.devices().stream()
                .anyMatch(gpu -> machine.accelerator(gpu.index())
                        .filter(Accelerator::alwaysSwitched)
                        .isPresent());
        machine.result
                .environment()
                .forEach((variable, value) -> HarmfulSetting.of(
                                variable, machine.result.environment(), machine.instance(), switched, false)
                        .filter(setting -> setting.applies(acrossNodes, withinNodes))
                        .ifPresent(setting -> found.put(variable + "=" + value, setting.effect())));
        return found;
    }
}
