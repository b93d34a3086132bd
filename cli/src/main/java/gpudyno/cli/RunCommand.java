package gpudyno.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.check.Checker;
import gpudyno.cli.view.ResultView;
import gpudyno.cli.view.Terminal;
import gpudyno.cli.view.VerdictView;
import gpudyno.cli.worker.Job;
import gpudyno.cli.worker.Supervisor;
import gpudyno.importing.Inputs;
import gpudyno.measure.Clock;
import gpudyno.probe.Obstacle;
import gpudyno.probe.Pace;
import gpudyno.probe.Probe;
import gpudyno.probe.Profile;
import gpudyno.probe.Selection;
import gpudyno.probe.Wording;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Json;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Result;
import gpudyno.result.Run;
import gpudyno.result.Stated;
import gpudyno.result.Status;
import gpudyno.verdict.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Measures this machine, prints a table and a verdict, and saves the result.",
        footer = {
            "",
            "Examples:",
            "  gpudyno run",
            "  gpudyno run --profile full --devices 0,1 -o node-7.json",
            "  gpudyno run --mock p5.48xlarge --fault slow-link:0-1:0.5"
        })
final class RunCommand implements Callable<Integer> {
    private static final double GRACE_SECONDS = 60;
    private static final double MOCK_GRACE_SECONDS = 3;
    private static final double LEAST_SUSTAIN_SECONDS = 0.5;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Save the result here; - is stdout. By default, a new file in the current folder.")
    private @Nullable String output;

    @Option(names = "--profile", paramLabel = "NAME", description = "quick (the default) or full.")
    private String profile = "quick";

    @Option(
            names = "--only",
            paramLabel = "ID_PREFIX",
            split = ",",
            description = "Measure only these, such as memory,gemm.fp16.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "Skip what would not end within this time, such as 120s.")
    private @Nullable String budget;

    @Option(
            names = "--sustain",
            paramLabel = "TIME",
            description = "The length of each sustained GEMM; 10s by default.")
    private @Nullable String sustain;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description = "How long a probe may overrun before it counts as hung; 60s by default.")
    private @Nullable String deadline;

    @Option(names = "--label", paramLabel = "NAME", description = "A name for the machine; its host name by default.")
    private @Nullable String label;

    @Mixin
    private BackendOptions backend = new BackendOptions();

    @Mixin
    private StatedOptions stated = new StatedOptions();

    @Mixin
    private VerdictOptions verdictOptions = new VerdictOptions();

    @Spec
    private @Nullable CommandSpec spec;

    private final Terminal out = Terminal.out();
    private final Terminal err = Terminal.err();

    @Override
    public Integer call() {
        Instant started = Instant.now();
        double startSeconds = Clock.SYSTEM.seconds();
        Catalog catalog = new Catalog();
        Job job = backend.job(catalog);
        Selection selection = selection();
        Stated claims = stated.resolve(catalog);
        if (requireNonNullElse(claims.nodes(), 1) > 1) {
            throw new InputException("run measures one node; leave out --nodes");
        }
        double budgetSeconds = seconds("--budget", budget, Double.POSITIVE_INFINITY);
        boolean mock = job.kind() == Job.Kind.MOCK;
        Supervisor supervisor = new Supervisor(
                job,
                seconds("--deadline", deadline, mock ? MOCK_GRACE_SECONDS : GRACE_SECONDS),
                line -> err.line("worker: " + line));
        Destination destination = Destination.of(Optional.ofNullable(output));
        verdictOptions.validate(List.of());
        DoubleSupplier elapsed = mock ? supervisor::modelSeconds : () -> Clock.SYSTEM.seconds() - startSeconds;

        try (Interruption ignored = new Interruption(supervisor);
                supervisor) {
            Survey survey = new Survey(backend, job, claims, supervisor, catalog);
            Optional<String> refusal = survey.refusal();
            if (refusal.isPresent()) {
                Main.complain(supervisor.interrupted() ? Obstacle.INTERRUPTED.reason() : refusal.get());
                return Exit.COULD_NOT;
            }
            new VerdictView(err).printFindings(survey.inventory().findings());
            if (survey.inventory().devices().isEmpty()) {
                err.line("Measuring the host only.");
            }
            List<Probe> probes = budget == null
                    ? selection.probes(survey.inventory(), survey.host())
                    : selection.essentialsFirst(survey.inventory(), survey.host());
            List<Measurement> measurements = new Schedule(survey, supervisor, elapsed, budgetSeconds, err)
                    .measure(probes).stream()
                            .filter(measurement -> selection.wants(measurement.id()))
                            .toList();
            Run run = new Run(
                    requireNonNull(spec).root().commandLine().getParseResult().originalArgs(),
                    selection.profile().keyword(),
                    started.truncatedTo(ChronoUnit.SECONDS).toString(),
                    Numbers.stored(elapsed.getAsDouble()),
                    job.devices());
            List<Finding> later = supervisor.interrupted()
                    ? List.of(Finding.warn("interrupted", Obstacle.INTERRUPTED.reason()))
                    : List.of();
            Result result = survey.result(Optional.ofNullable(label), run, later, measurements);
            return exitCode(result, deliver(result, started, destination, catalog), selection);
        }
    }

    private Selection selection() {
        double sustainSeconds = seconds("--sustain", sustain, Pace.SUSTAINED_SECONDS);
        if (sustainSeconds < LEAST_SUSTAIN_SECONDS) {
            throw new InputException("--sustain must be " + LEAST_SUSTAIN_SECONDS + "s or more");
        }
        return new Selection(
                Arguments.keyword("profile", profile, Profile.values()),
                only.stream()
                        .map(prefix -> prefix.strip().toLowerCase(Locale.ROOT))
                        .toList(),
                sustainSeconds);
    }

    /** Saves first, so that a stuck or closed stdout cannot cost the result. */
    private Verdict deliver(Result result, Instant started, Destination destination, Catalog catalog) {
        String name = requireNonNull(result.label()).replaceAll("[^A-Za-z0-9._-]+", "-");
        String stem = "gpudyno-" + name.substring(0, Math.min(name.length(), 64)) + "-"
                + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).format(started.atOffset(ZoneOffset.UTC));
        Optional<Path> file = destination.write(stream -> Json.write(result, stream), stem, out);
        Terminal table = destination.stdout() ? err : out;
        new ResultView(table, result, catalog).print();
        Verdict verdict = Checker.check(
                List.of(new Inputs.Input(result, Optional.empty())), Stated.NOTHING, verdictOptions.strict(), catalog);
        new VerdictView(table).printWithoutLadders(verdict);
        verdictOptions.save(verdict, "run");
        String took =
                Wording.duration(requireNonNull(requireNonNull(result.run()).seconds()))
                        + (result.host() == null ? " by the model's clock" : "");
        err.line("Took " + took + "." + file.map(path -> " Saved " + path).orElse(""));
        return verdict;
    }

    private static int exitCode(Result result, Verdict verdict, Selection selection) {
        List<String> unmet = selection.prefixes().stream()
                .filter(prefix -> result.measurements().stream()
                        .noneMatch(measurement ->
                                measurement.id().startsWith(prefix) && measurement.status() != Status.SKIPPED))
                .toList();
        for (String prefix : unmet) {
            Main.complain("could not measure " + prefix + ": "
                    + result.measurements().stream()
                            .filter(measurement -> measurement.id().startsWith(prefix))
                            .map(measurement -> String.valueOf(measurement.reason()))
                            .findFirst()
                            .orElse(whyUnplanned(prefix, result)));
        }
        int ofFindings = Exit.of(verdict.findings());
        if (ofFindings != Exit.OK) {
            return ofFindings;
        }
        return !unmet.isEmpty() ? Exit.COULD_NOT : verdict.outcome() == Verdict.Outcome.FAIL ? Exit.FAILED : Exit.OK;
    }

    private static String whyUnplanned(String prefix, Result result) {
        if (prefix.startsWith("c")) {
            return "the mock does not model the host";
        }
        return result.devices().isEmpty()
                ? "it needs a GPU"
                : prefix.startsWith("p") ? "it needs two GPUs" : "this machine has nothing for it to measure";
    }

    private static double seconds(String option, @Nullable String text, double otherwise) {
        return text == null ? otherwise : Arguments.seconds(option, text);
    }
}
