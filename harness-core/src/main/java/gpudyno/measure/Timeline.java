package gpudyno.measure;

import gpudyno.result.Numbers;
import gpudyno.result.SoakSample;
import gpudyno.result.Telemetry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One GPU's samples. However long a soak runs they stay few, since neighbours are joined. */
final class Timeline {
    static final int MOST_SAMPLES = 200;

    private final List<SoakSample> soakSamples = new ArrayList<>();

    void add(SoakSample soakSample) {
        soakSamples.add(soakSample);
        if (soakSamples.size() > MOST_SAMPLES) {
            // Early samples stay shorter: they show the rate before any decay, and when a GPU got hot.
            int first = IntStream.range(0, soakSamples.size() - 1)
                    .boxed()
                    .min(Comparator.comparingDouble(at -> (length(at) + length(at + 1))
                            / Math.sqrt(soakSamples.get(at + 1).seconds())))
                    .orElseThrow();
            soakSamples.set(first, joined(first, first + 1));
            soakSamples.remove(first + 1);
        }
    }

    List<SoakSample> soakSamples() {
        return List.copyOf(soakSamples);
    }

    /** The rates of the samples that ended after half of the time. */
    List<Double> secondHalf() {
        double half = soakSamples.get(soakSamples.size() - 1).seconds() / 2;
        return soakSamples.stream()
                .filter(soakSample -> soakSample.seconds() > half)
                .map(SoakSample::value)
                .toList();
    }

    private SoakSample joined(int first, int second) {
        SoakSample one = soakSamples.get(first);
        SoakSample other = soakSamples.get(second);
        double mean = (one.value() * length(first) + other.value() * length(second)) / (length(first) + length(second));
        List<Telemetry> sensors = Stream.of(one.telemetry(), other.telemetry())
                .filter(Objects::nonNull)
                .toList();
        return new SoakSample(
                other.seconds(), Numbers.stored(mean), sensors.isEmpty() ? null : Telemetry.joined(sensors));
    }

    private double length(int at) {
        return soakSamples.get(at).seconds()
                - (at == 0 ? 0 : soakSamples.get(at - 1).seconds());
    }
}
