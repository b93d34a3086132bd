package gpudyno.measure;

import gpudyno.result.Params;
import java.util.List;

/** A probe made ready to run. It is {@link Batched}, {@link Continuous} or both; or else {@link Reported}. */
public interface Workload extends AutoCloseable {
    /** Checks the output of each lane against what it must be. */
    List<LaneReport> verify();

    @Override
    void close();

    /** Work that is timed a batch of operations at a time. */
    interface Batched extends Workload {
        /** Ways to do the same work, of which the sampler measures the fastest. */
        default List<String> variants() {
            return List.of();
        }

        /** Makes one of the {@link #variants} the one that runs. */
        default void select(String variant) {}

        /** The most operations that one batch can hold. */
        long mostOperations();

        /** Runs one operation untimed, which loads the code that it needs. */
        void warmUp();

        /** Overwrites the outputs, so that only operations from now on can pass verification. */
        void poison();

        /** Runs a batch, and returns each lane's seconds per operation. */
        List<Double> time(long operations);
    }

    /** A sweep that another program has run, verified and timed. */
    record Reported(List<SweepRow> rows, Params details) implements Workload {
        @Override
        public List<LaneReport> verify() {
            return List.of();
        }

        @Override
        public void close() {}
    }

    /** Work that runs without gaps and times itself as it goes. */
    interface Continuous extends Workload {
        /** Runs consecutive windows, and returns for each lane the seconds per operation in each window. */
        List<List<Double>> run(int windows, double windowSeconds);
    }
}
