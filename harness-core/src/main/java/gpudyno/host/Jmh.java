package gpudyno.host;

import static java.util.Objects.requireNonNullElse;

import gpudyno.measure.ProbeException;
import gpudyno.result.Cause;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one benchmark method under JMH, in this JVM: a fork would need a socket. */
final class Jmh {
    private Jmh() {}

    /** No warm-up is set, since the sampler discards the first half. */
    static ChainedOptionsBuilder options(Class<?> benchmark, String method, int windows, double windowSeconds) {
        return new OptionsBuilder()
                .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
                .forks(0)
                .mode(Mode.Throughput)
                .timeUnit(TimeUnit.SECONDS)
                .warmupIterations(0)
                .measurementIterations(windows)
                .measurementTime(TimeValue.microseconds((long) (windowSeconds * 1e6)))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** The calls per second of all threads together, in each window. */
    static DoubleStream callsPerSecond(ChainedOptionsBuilder options) {
        try {
            return new Runner(options.build())
                    .runSingle().getBenchmarkResults().stream()
                            .flatMap(benchmark -> benchmark.getIterationResults().stream())
                            .mapToDouble(window -> window.getPrimaryResult().getScore());
        } catch (RunnerException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new ProbeException(
                    Cause.ERROR,
                    "JMH failed: "
                            + Stream.of(cause.getSuppressed()).findFirst().orElse(cause));
        }
    }
}
