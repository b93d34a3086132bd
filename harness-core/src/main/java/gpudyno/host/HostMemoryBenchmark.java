package gpudyno.host;

import gpudyno.probe.StreamKind;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One thread's share of a host memory probe. Each thread allocates its own arrays, on its own NUMA node. */
@State(Scope.Thread)
public class HostMemoryBenchmark {
    /** JMH creates the instances, so the verdict has to leave through a static field. */
    static final AtomicLong WRONG_VALUES = new AtomicLong();

    private static final double SCALAR = 3;

    @Param("1024")
    public int elements;

    @Param("TRIAD")
    public StreamKind kind = StreamKind.TRIAD;

    private long[] words = {};
    private long sum;
    private double[] output = {};
    private double[] first = {};
    private double[] second = {};

    @Setup
    public void fill() {
        if (kind == StreamKind.READ) {
            words = new long[elements];
            Arrays.setAll(words, HostMemoryBenchmark::value);
            return;
        }
        output = new double[elements];
        Arrays.fill(output, Double.NaN);
        first = new double[elements];
        Arrays.setAll(first, HostMemoryBenchmark::value);
        second = new double[kind == StreamKind.TRIAD ? elements : 0];
        Arrays.setAll(second, index -> value(~index));
    }

    @Benchmark
    public void read() {
        long total = 0;
        for (long word : words) {
            total += word;
        }
        sum = total;
    }

    @Benchmark
    public void copy() {
        System.arraycopy(first, 0, output, 0, first.length);
    }

    @Benchmark
    public void triad() {
        double[] a = output;
        double[] b = first;
        double[] c = second;
        for (int i = 0; i < a.length; i++) {
            a[i] = b[i] + SCALAR * c[i];
        }
    }

    @TearDown
    public void verify() {
        WRONG_VALUES.addAndGet(wrongValues());
    }

    long wrongValues() {
        IntStream indices = IntStream.range(0, elements);
        if (kind == StreamKind.READ) {
            return sum == indices.mapToLong(HostMemoryBenchmark::value).sum() ? 0 : 1;
        }
        double weight = kind == StreamKind.TRIAD ? SCALAR : 0;
        return indices.filter(i -> output[i] != value(i) + weight * value(~i)).count();
    }

    /** Scrambled whole numbers, on which the triad is exact. */
    private static int value(int index) {
        return Integer.rotateLeft(index * 0x9E3779B1, 13) * 0x85EBCA6B;
    }
}
