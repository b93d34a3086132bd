package gpudyno.check;

import static org.assertj.core.api.Assertions.assertThat;

import gpudyno.Logs;
import gpudyno.MadeUp;
import gpudyno.result.Cause;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Measurement;
import gpudyno.result.Params;
import gpudyno.verdict.Verdict;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnprovenGraphTest {
    private static Measurement failed(String id, String params, Integer... gpus) {
        return Measurement.without(id, List.of(gpus), MadeUp.params(params), Cause.ERROR, "no capture", Params.NONE);
    }

    private static Verdict onHealthyT4s(Measurement... more) {
        Stream<Measurement> reads =
                IntStream.range(0, 4).mapToObj(gpu -> MadeUp.figure("memory.read", "engine=kernel", 280, gpu));
        return Checker.check(
                MadeUp.result("t4", 4, List.of(), Stream.concat(reads, Stream.of(more))),
                ExpectedHardware.NOTHING,
                Logs.CATALOG);
    }

    @Test
    void anAllReduceThatFailsOnlyInAGraphIsInconclusive() {
        Verdict verdict = onHealthyT4s(
                MadeUp.figure("launch.all_reduce", "ranks=2 dtype=float", 9, 0, 1),
                failed("launch.all_reduce", "ranks=4 dtype=float", 0, 1, 2, 3));

        assertThat(onHealthyT4s().outcome()).isEqualTo(Verdict.Outcome.PASS);
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.INCONCLUSIVE);
        assertThat(verdict.summary()).contains("launch.all_reduce not judged");
    }

    @Test
    void oneThatAlsoFailsOutsideTheGraphFails() {
        assertThat(onHealthyT4s(
                                failed("collective.all_reduce", "ranks=4", 0, 1, 2, 3),
                                failed("launch.all_reduce", "ranks=4", 0, 1, 2, 3))
                        .outcome())
                .isEqualTo(Verdict.Outcome.FAIL);
    }

    @Test
    void aGraphOfKernelsFailsAGpuOnlyIfItWorksOnAnother() {
        Measurement first = failed("launch.elementwise", "", 0);

        assertThat(onHealthyT4s(first, failed("launch.elementwise", "", 1)).outcome())
                .isEqualTo(Verdict.Outcome.INCONCLUSIVE);
        assertThat(onHealthyT4s(first, MadeUp.figure("launch.elementwise", "", 1.5, 1))
                        .outcome())
                .isEqualTo(Verdict.Outcome.FAIL);
    }
}
