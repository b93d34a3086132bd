package gpudyno.check;

import gpudyno.probe.Formats;
import gpudyno.probe.GemmType;
import gpudyno.probe.Soak;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Param;
import gpudyno.result.Result;
import gpudyno.result.Status;
import java.util.List;

/** Reports a soak load or CUDA graph that has never met hardware and failed wherever it ran. The fault may be ours. */
record UnprovenMethodCheck(MeasuredMachine machine, FindingCollector collector) {

    /** A method that worked on another GPU, or for a while on this one, is not at fault. */
    static boolean mayExplain(Measurement failure, Result result) {
        return failure.status() == Status.FAILED
                && unproven(failure)
                && result.measurements().stream()
                        .filter(one -> method(one).equals(method(failure)))
                        .allMatch(one ->
                                one.status() == Status.FAILED && one.timeline().isEmpty());
    }

    void judge() {
        machine.result.measurements().stream()
                .filter(one -> mayExplain(one, machine.result))
                .collect(Groups.by(one -> Soak.name(one.id(), one.params())))
                .forEach(this::report);
    }

    private static boolean unproven(Measurement one) {
        return switch (one.metric()) {
            case SOAK_GEMM -> GemmType.of(one).orElse(GemmType.FP16) != GemmType.FP16;
            case SOAK_PULSE, SOAK_OVERLAP, LAUNCH_ELEMENTWISE, LAUNCH_ALL_REDUCE -> true;
            default -> false;
        };
    }

    /** NCCL takes other algorithms on more ranks, so a smaller group vouches for no larger one. */
    private static List<Object> method(Measurement one) {
        return List.of(SoakLoad.key(one), one.params().count(Param.RANKS));
    }

    private void report(String name, List<Measurement> failures) {
        List<Integer> gpus = MeasuredMachine.gpus(failures);
        collector.add(Finding.Severity.WARN.finding(
                "unproven",
                Explanation.of(name + " failed from its start on every GPU, but this load is unproven on hardware: "
                                + failures.get(0).reason())
                        .about(Formats.devices(gpus))
                        .next("run it on a known-good node, and if it fails there too, report this result to gpudyno"),
                gpus));
        collector.remark(name + " not judged");
        collector.leaveOpen();
    }
}
