package gpudyno.cli;

import gpudyno.cli.view.Progress;
import gpudyno.cli.view.Terminal;
import gpudyno.cli.worker.CublasChoice;
import gpudyno.cli.worker.Supervisor;
import gpudyno.probe.Gemm;
import gpudyno.probe.Obstacle;
import gpudyno.probe.Probe;
import gpudyno.probe.Wording;
import gpudyno.result.Cause;
import gpudyno.result.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/**
 * Works through the probes. Each ends up in the result, with a value or with the reason for none.
 *
 * @param elapsed the run's clock
 * @param budgetSeconds no probe starts that is expected to end later than this
 */
record Schedule(Survey survey, Supervisor supervisor, DoubleSupplier elapsed, double budgetSeconds, Terminal err) {
    List<Measurement> measure(List<Probe> probes) {
        Progress progress = new Progress(
                err,
                probes.stream()
                        .filter(probe -> probe.obstacle(survey.inventory()).isEmpty())
                        .toList(),
                elapsed.getAsDouble());
        List<Measurement> measurements = new ArrayList<>();
        int position = 0;
        for (Probe probe : probes) {
            Optional<Obstacle> obstacle = probe.obstacle(survey.inventory());
            measurements.addAll(
                    obstacle.isPresent() ? probe.without(obstacle.get()) : attempt(probe, progress, position++));
        }
        err.clearStatus();
        return measurements;
    }

    private List<Measurement> attempt(Probe probe, Progress progress, int position) {
        if (supervisor.interrupted()) {
            return probe.without(Obstacle.INTERRUPTED);
        }
        if (elapsed.getAsDouble() + probe.pace().expectedSeconds() > budgetSeconds) {
            return probe.without(
                    new Obstacle(Cause.BUDGET, "no time was left in the budget of " + Wording.duration(budgetSeconds)));
        }
        progress.starting(position, elapsed.getAsDouble());
        Optional<CublasChoice> cublas = probe instanceof Gemm ? survey.cublas() : Optional.empty();
        return cublas.flatMap(CublasChoice::obstacle)
                .map(probe::without)
                .orElseGet(() -> supervisor.measure(probe, cublas.flatMap(CublasChoice::install)));
    }
}
