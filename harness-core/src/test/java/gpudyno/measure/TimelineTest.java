package gpudyno.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import gpudyno.result.SoakSample;
import org.junit.jupiter.api.Test;

class TimelineTest {
    /** The rate in second n is n, so a sample from a to b must have the mean (a + 1 + b) / 2. */
    @Test
    void aJoinedMomentHasTheMeanOfJustTheTimeThatItCovers() {
        Timeline timeline = new Timeline();
        for (int second = 1; second <= 1000; second++) {
            timeline.add(new SoakSample(second, second, null));
        }
        double start = 0;
        for (SoakSample soakSample : timeline.soakSamples()) {
            assertThat(soakSample.seconds()).isGreaterThan(start);
            assertThat(soakSample.value()).isCloseTo((start + 1 + soakSample.seconds()) / 2, withinPercentage(0.01));
            start = soakSample.seconds();
        }
        assertThat(start).isEqualTo(1000);
        assertThat(timeline.soakSamples()).hasSize(Timeline.MOST_SAMPLES);
        assertThat(timeline.soakSamples().get(0).seconds()).isEqualTo(1);
    }
}
