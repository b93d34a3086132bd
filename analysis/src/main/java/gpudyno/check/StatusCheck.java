package gpudyno.check;

import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.UnprovenKernels;
import gpudyno.probe.Formats;
import gpudyno.probe.Soak;
import gpudyno.result.Cause;
import gpudyno.result.Diagnosis;
import gpudyno.result.Explanation;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.result.Status;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reports the measurements that have no value, or one that was not timed as it should be. */
record StatusCheck(MeasuredMachine machine, FindingCollector collector) {
    void judge() {
        failures();
        screens();
        List<String> ungated = machine.result.measurements().stream()
                .filter(one -> one.details().is(Param.TIMER, "ungated-events"))
                .map(Measurement::id)
                .distinct()
                .toList();
        if (!ungated.isEmpty()) {
            collector.add(Finding.warn(
                    "ungated",
                    Explanation.of("the gate timed out or was off, so the host's submission time counts in "
                                    + Formats.some(ungated, ", "))
                            .suspecting("a profiler", "a starved host", "GPUDYNO_GATE=off")
                            .next("measure again without them")));
        }

        machine.result.measurements().stream()
                .filter(one -> one.details().has(Param.FAILED_AT_ONCE))
                .collect(Groups.by(
                        one -> one.details().text(Param.FAILED_AT_ONCE).orElseThrow()))
                .forEach((cause, retried) -> collector.add(Finding.warn(
                        "failed-at-once",
                        Explanation.of(ids(retried) + " ended in " + (cause.equals("error") ? "an " : "a ") + cause
                                        + " on several GPUs at once, and then worked on each alone")
                                .suspecting("a fault that comes and goes", "a weak power supply")
                                .next("look for Xid errors in `dmesg`, and run a soak"))));
        machine.result.measurements().stream()
                .filter(measurement -> measurement.status() == Status.SKIPPED && !JobFailureCheck.isEnding(measurement))
                .collect(Groups.by(measurement -> String.valueOf(measurement.reason())))
                .forEach(this::skipped);
    }

    /** A GPU that fails by itself is also why its copies with others fail. */
    private void failures() {
        List<Measurement> failed = new ArrayList<>();
        for (Measurement one : machine.result.measurements()) {
            if (new UnprovenKernels(machine.catalog).mayExplain(one, machine.result)) {
                collector.doubt(one, "the kernel failed: " + one.reason());
            } else if (one.status() == Status.FAILED
                    && !JobFailureCheck.isEnding(one)
                    && !UnprovenMethodCheck.mayExplain(one, machine.result)) {
                failed.add(one);
            }
        }
        Set<List<Object>> failingAlone = failed.stream()
                .filter(one -> one.devices().size() == 1)
                .map(one -> List.<Object>of(kind(one), one.devices()))
                .collect(Collectors.toSet());
        Map<List<Object>, List<Measurement>> byCulprit = new LinkedHashMap<>();
        for (Measurement failure : new PairFailureCheck(machine, collector).unexplained(failed)) {
            List<Integer> culprit = failure.devices().stream()
                    .map(List::of)
                    .filter(alone -> failingAlone.contains(List.of(kind(failure), alone)))
                    .findFirst()
                    .orElse(MeasuredMachine.pair(failure.devices()));
            List<Measurement> alike =
                    byCulprit.computeIfAbsent(List.of(kind(failure), culprit), unused -> new ArrayList<>());
            alike.add(
                    failure.devices().size() == culprit.size()
                                    && !alike.isEmpty()
                                    && alike.get(0).devices().size() > culprit.size()
                            ? 0
                            : alike.size(),
                    failure);
        }
        byCulprit.values().forEach(this::failed);
    }

    /** A screen has no figure to judge: it passes if it has a value. */
    private void screens() {
        List<Measurement> agreed = machine.ok(Family.SCREEN)
                .filter(one -> machine.whole(one.devices()))
                .toList();
        collector.judged(agreed);
        List<Integer> gpus = new ArrayList<>(MeasuredMachine.gpus(agreed));
        machine.result.measurements().stream()
                .filter(one -> one.is(Family.SCREEN) && one.status() == Status.FAILED)
                .forEach(failure -> gpus.removeAll(failure.devices()));
        if (!gpus.isEmpty()) {
            collector.add(Finding.Severity.INFO.finding(
                    Verdict.PASSED,
                    Explanation.of("the SMs agreed bit for bit in " + ids(agreed))
                            .about(Formats.devices(gpus)),
                    gpus));
        }
    }

    private void failed(List<Measurement> alike) {
        Measurement first = alike.get(0);
        String sizes = first.is(Family.COLLECTIVE) && first.cause() == Cause.WRONG_OUTPUT && first.bytes() > 0
                ? " at "
                        + Formats.some(
                                alike.stream()
                                        .map(one -> Numbers.bytes(one.bytes()))
                                        .distinct()
                                        .toList(),
                                ", ")
                : "";
        String observed = Formats.some(
                        alike.stream()
                                .map(one -> Soak.name(one.id(), one.params()))
                                .distinct()
                                .toList(),
                        ", ")
                + " failed" + (first.devices().isEmpty() ? "" : " on " + Formats.devices(first.devices())) + sizes
                + ": " + first.reason();
        Explanation message = first.cause() == Cause.WRONG_OUTPUT
                ? Explanation.of(observed)
                        .suspecting(
                                first.details().count(Param.WRONG_SMS) > 0
                                        ? new String[] {"a faulty SM, which corrupts results silently"}
                                        : new String[] {"faulty memory", "a faulty link", "a faulty library"})
                        .next("do not use this machine until a second run is clean; see "
                                + machine.platform().advice().eccCounts())
                : Explanation.of(observed)
                        .with(new JobFailureCheck(machine, collector)
                                .explain(first)
                                .orElse(new Diagnosis(List.of(), nextAfter(first))));
        collector.add(Finding.Severity.FAIL
                .finding(kind(first), message, MeasuredMachine.pair(first.devices()))
                .at(first));
    }

    private String nextAfter(Measurement failure) {
        if (failure.is(Family.COLLECTIVE) || failure.is(Family.RAIL)) {
            return machine.platform().advice().afterFailedCollective();
        }
        return "look for " + machine.platform().advice().driverErrors() + " errors in `dmesg`, and run it again";
    }

    private void skipped(String reason, List<Measurement> alike) {
        boolean harmless = alike.get(0).cause() == Cause.UNSUPPORTED;
        collector.add((harmless ? Finding.Severity.INFO : Finding.Severity.WARN)
                .finding("skipped", "skipped " + alike.size() + " of " + ids(alike) + ": " + reason, List.of()));
        if (!harmless) {
            collector.remark("skipped " + ids(alike));
        }
    }

    private static String kind(Measurement failure) {
        return requireNonNullElse(failure.cause(), Cause.ERROR).keyword();
    }

    private static String ids(List<Measurement> measurements) {
        return Formats.some(
                measurements.stream().map(Measurement::id).distinct().toList(), ", ");
    }
}
