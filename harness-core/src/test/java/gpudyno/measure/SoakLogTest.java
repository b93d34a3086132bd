package gpudyno.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import gpudyno.probe.MemorySoak;
import gpudyno.probe.SkipReason;
import gpudyno.probe.Soak;
import gpudyno.result.Cause;
import gpudyno.result.Measurement;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.SoakSample;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SoakLogTest {
    private static final long CHUNK = 1_000_000_000;

    private static Soak soak(double seconds) {
        return new MemorySoak(List.of(0, 1), List.of(8 * CHUNK, 4 * CHUNK), CHUNK, seconds);
    }

    private static List<Measurement> stretch(
            Soak soak, double endSeconds, double chunkSeconds, Optional<String> faultOfSecond) {
        return new ProbeOutcome(
                        soak,
                        List.of(List.of(chunkSeconds, chunkSeconds)),
                        List.of(
                                new LaneReport(Params.NONE, Params.NONE, Optional.empty()),
                                new LaneReport(Params.NONE, Params.NONE, faultOfSecond)),
                        Params.of(Param.RUN_SECONDS, endSeconds),
                        List.of())
                .measurements();
    }

    @Test
    void theFigureCountsAReadAndAWriteOfEachChunkOverTheSecondHalf() {
        Soak soak = soak(30);
        SoakLog log = new SoakLog(soak);
        for (int end = 5; !log.ended(); end += 5) {
            log.add(stretch(soak, end, end <= 20 ? 0.001 : 0.004, Optional.empty()));
        }
        Measurement first = log.measurements().get(0);
        assertThat(first.value()).isEqualTo(500);
        assertThat(first.seconds()).isEqualTo(0.004);
        assertThat(first.timeline())
                .extracting(SoakSample::value)
                .containsExactly(2000.0, 2000.0, 2000.0, 2000.0, 500.0, 500.0);
    }

    @Test
    void aWeekFitsInAFixedNumberOfMomentsAndKeepsItsMeanAndItsStart() {
        int week = 7 * 24 * 3600;
        Timeline timeline = new Timeline();
        for (int end = 5; end <= week; end += 5) {
            timeline.add(new SoakSample(end, end <= 600 ? 2000 : 1000, null));
        }
        List<SoakSample> soakSamples = timeline.soakSamples();
        assertThat(soakSamples).hasSize(Timeline.MOST_SAMPLES);
        assertThat(soakSamples.subList(0, 4)).extracting(SoakSample::value).containsOnly(2000.0);
        double work = IntStream.range(0, soakSamples.size())
                .mapToDouble(at -> soakSamples.get(at).value()
                        * (soakSamples.get(at).seconds()
                                - (at == 0 ? 0 : soakSamples.get(at - 1).seconds())))
                .sum();
        assertThat(work).isCloseTo(1000.0 * (week + 600), within(100.0));
    }

    @Test
    void oneWrongStretchFailsItsGpuForGoodAndTheOthersGoOn() {
        Soak soak = soak(15);
        SoakLog log = new SoakLog(soak);
        log.add(stretch(soak, 5, 0.001, Optional.empty()));
        log.add(stretch(soak, 10, 0.001, Optional.of("1 word differs")));
        assertThat(log.ended()).isFalse();
        log.add(stretch(soak, 15, 0.001, Optional.empty()));
        assertThat(log.measurements()).extracting(Measurement::value).containsExactly(2000.0, null);
        assertThat(log.measurements().get(1).reason()).isEqualTo("wrong output: 1 word differs (10 s into it)");
    }

    @Test
    void aSignalKeepsTheCourseAndGivesNoFigure() {
        Soak soak = soak(600);
        SoakLog log = new SoakLog(soak);
        log.add(stretch(soak, 5, 0.001, Optional.empty()));
        log.add(soak.without(SkipReason.INTERRUPTED));
        assertThat(log.ended()).isTrue();
        assertThat(log.measurements()).hasSize(2).allSatisfy(lane -> {
            assertThat(lane.cause()).isEqualTo(Cause.INTERRUPTED);
            assertThat(lane.timeline()).hasSize(1);
        });
    }
}
