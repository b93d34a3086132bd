package gpudyno.check;

import static java.util.Objects.requireNonNull;

import gpudyno.probe.Formats;
import gpudyno.probe.Soak;
import gpudyno.result.Cause;
import gpudyno.result.Diagnosis;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.result.SoakSample;
import gpudyno.result.Status;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds each GPU's rate during a soak against its own first rate under the same load. */
record SoakCheck(MeasuredMachine machine, FindingCollector collector) {
    /** A healthy GPU at its power limit loses a few percent as it warms. */
    private static final double WARN_LOSS = 0.10;

    private static final double FAIL_LOSS = 0.25;

    /** Where the GPU itself reports heat or a power brake, less is enough. */
    private static final double THROTTLED_WARN_LOSS = 0.03;

    private static final double THROTTLED_FAIL_LOSS = 0.10;

    void judge() {
        List<SoakLoad> loads = SoakLoad.of(machine.result);
        Map<Measurement, Decay> decays = decays(loads);
        decays.forEach(this::judge);
        Groups.of(loads.stream(), SoakLoad::id).forEach((id, ofId) -> reportSteady(id, ofId, decays));
    }

    /** The other GPUs and the collectives set these rates too, so they say little of one GPU. */
    private static boolean rateVaries(Measurement soak) {
        return soak.is(Metric.SOAK_PULSE) || soak.is(Metric.SOAK_OVERLAP);
    }

    /** A load that comes back with the same shape and library goes on with the timeline of its first measurement. */
    private Map<Measurement, Decay> decays(List<SoakLoad> loads) {
        Map<List<Object>, List<Measurement>> alike = new LinkedHashMap<>();
        Map<List<Object>, List<SoakSample>> timelines = new HashMap<>();
        for (SoakLoad load : loads) {
            load.gpus().stream().filter(gpu -> !rateVaries(gpu)).forEach(gpu -> {
                List<Object> key = List.of(gpu.id(), gpu.devices(), gpu.params().without(Param.REPETITION));
                alike.computeIfAbsent(key, unused -> new ArrayList<>()).add(gpu);
                timelines.computeIfAbsent(key, unused -> new ArrayList<>()).addAll(load.timeline(gpu));
            });
        }
        Map<Measurement, Decay> decays = new LinkedHashMap<>();
        alike.forEach((key, parts) -> Decay.of(requireNonNull(timelines.get(key)))
                .ifPresent(decay -> {
                    collector.judged(parts);
                    decays.put(parts.get(0), decay);
                }));
        return decays;
    }

    /** Vouches for the GPUs that came through all the loads with this id. */
    private void reportSteady(String id, List<SoakLoad> loads, Map<Measurement, Decay> decays) {
        Set<List<Integer>> troubled = machine.result.measurements().stream()
                .filter(one ->
                        one.id().equals(id) && (one.status() == Status.FAILED || one.cause() == Cause.INTERRUPTED))
                .map(Measurement::devices)
                .collect(Collectors.toSet());
        List<Measurement> steady = loads.stream()
                .flatMap(load -> load.gpus().stream())
                .filter(one ->
                        one.ok() && !troubled.contains(one.devices()) && !collector.blames("decay", one.devices()))
                .toList();
        OptionalDouble mostLoss = steady.stream()
                .flatMap(one -> Stream.ofNullable(decays.get(one)))
                .mapToDouble(Decay::loss)
                .max();
        if (steady.isEmpty() || (mostLoss.isEmpty() && !rateVaries(steady.get(0)))) {
            return;
        }
        collector.judged(steady);
        List<String> types = loads.stream().map(SoakLoad::label).distinct().toList();
        collector.add(Finding.Severity.INFO.finding(
                Verdict.PASSED,
                id + ": " + Formats.devices(MeasuredMachine.gpus(steady)) + " ran for "
                        + Formats.duration(loads.stream()
                                .mapToDouble(load -> load.endSeconds() - load.startSeconds())
                                .sum())
                        + (types.size() > 1 ? " in " + String.join(", ", types) : "")
                        + " with every output right"
                        + (mostLoss.isEmpty()
                                ? ""
                                : ", and slowed by " + Numbers.text(Math.ceil(1000 * mostLoss.getAsDouble()) / 10)
                                        + "% at most"),
                MeasuredMachine.gpus(steady)));
    }

    private void judge(Measurement soak, Decay decay) {
        // Only the throttle reasons of the slowest window can explain the loss.
        List<String> throttles = decay.worst().throttleReasons().stream()
                .filter(HardwareCheck.HARMFUL_THROTTLES::contains)
                .toList();
        if (decay.loss() < (throttles.isEmpty() ? WARN_LOSS : THROTTLED_WARN_LOSS)) {
            return;
        }
        Finding.Severity severity = decay.loss() >= (throttles.isEmpty() ? FAIL_LOSS : THROTTLED_FAIL_LOSS)
                ? Finding.Severity.FAIL
                : Finding.Severity.WARN;
        Explanation observed = Explanation.of(Soak.name(soak.id(), soak.params()) + " began to decay after "
                        + Formats.duration(decay.beganSeconds())
                        + ", and fell by " + Formats.percent(decay.loss()) + " from " + Formats.figure(decay.early())
                        + " to "
                        + Formats.figure(decay.low()) + " " + soak.unit()
                        + Optional.ofNullable(decay.worst().telemetry())
                                .map(Formats::sensors)
                                .filter(text -> !text.isEmpty())
                                .map(text -> " (" + text + ")")
                                .orElse("")
                        + (decay.recovered() ? "; it had recovered by the end" : ""))
                .about(Formats.devices(soak.devices()));
        collector.addSlow(severity.finding("decay", observed, soak.devices()), cause(throttles, decay), soak);
        collector.decays.put(soak, decay);
    }

    private static Diagnosis cause(List<String> throttles, Decay decay) {
        if (throttles.stream().anyMatch(reason -> reason.contains("thermal"))) {
            return new Diagnosis(
                    "overheating, since the GPU reported thermal throttling",
                    "have its fans, heat sink and airflow checked");
        }
        if (!throttles.isEmpty()) {
            return new Diagnosis(
                    "a weak power supply or overheating, since the GPU reported " + String.join(" and ", throttles),
                    "see `nvidia-smi -q -d TEMPERATURE,POWER,PERFORMANCE` under load, and give that to whoever runs the machine");
        }
        return new Diagnosis(
                (decay.worst().throttleReasons().contains("power-cap") ? "a warm chip at its power limit, " : "")
                        + "another user of the GPU, or a starved host",
                "see `nvidia-smi` during a second soak, and the clocks in `gpudyno report`");
    }
}
