package gpudyno.cli;

import gpudyno.catalog.Catalog;
import gpudyno.cli.cluster.LocalMember;
import gpudyno.cli.worker.LibraryChoice;
import gpudyno.cli.worker.Supervisor;
import gpudyno.host.SystemFiles;
import gpudyno.preflight.JobLog;
import gpudyno.preflight.Preflight;
import gpudyno.preflight.Site;
import gpudyno.preflight.Stack;
import gpudyno.preflight.Variables;
import gpudyno.preflight.Version;
import gpudyno.probe.Inventory;
import gpudyno.probe.Obstacle;
import gpudyno.result.Cause;
import gpudyno.result.Finding;
import gpudyno.result.Host;
import gpudyno.result.Result;
import gpudyno.result.Stated;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a process tells its job about its machine: the survey, and what bears on collectives. */
record Introduction(Survey survey, Supervisor supervisor, Catalog catalog) implements LocalMember.Premises {
    @Override
    public Optional<Obstacle> obstacle() {
        if (supervisor.interrupted()) {
            return Optional.of(Obstacle.INTERRUPTED);
        }
        return survey.inventory().devices().isEmpty()
                ? Optional.of(new Obstacle(Cause.ABANDONED, "it has no GPU"))
                : survey.nccl().flatMap(LibraryChoice::obstacle);
    }

    @Override
    public Result describe(boolean acrossNodes) {
        List<Finding> findings = new ArrayList<>();
        int gpus = survey.inventory().devices().size();
        Host host = survey.host();
        if (gpus == 0 && !supervisor.interrupted()) {
            findings.add(Finding.fail(Inventory.UNUSABLE, survey.refusal().orElse("no GPU was found")));
        }
        if (host != null && host.cpus() < gpus) {
            findings.add(Finding.warn(
                    "few-cpus",
                    "a process may use only " + host.cpus() + " CPUs for its " + gpus + " GPUs, which slows small"
                            + " collectives; give srun --cpus-per-task, or mpirun --bind-to none"));
        }
        if (acrossNodes) {
            Site site = site(survey.result(Optional.empty(), null, List.of(), List.of()));
            survey.addSoftware(site.stack().software());
            findings.addAll(Preflight.findings(site));
        }
        return survey.result(Optional.empty(), null, findings, List.of());
    }

    /** A model has no files. */
    private Site site(Result node) {
        Optional<Version> nccl =
                Optional.ofNullable(node.software().get("nccl")).flatMap(Version::parse);
        return Site.of(
                Stated.NOTHING.orElse(node),
                Variables.of(node.environment()),
                new Stack(Optional.empty(), Optional.empty(), nccl, false),
                JobLog.NONE,
                Optional.ofNullable(node.host()).map(real -> SystemFiles.LIVE),
                System.getenv(),
                catalog);
    }
}
