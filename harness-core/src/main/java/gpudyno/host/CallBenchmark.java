package gpudyno.host;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Times what an asynchronous call costs the calling thread, in batches too short to fill a queue. */
@State(Scope.Thread)
public class CallBenchmark {
    private static final int BATCH = 32;

    /** JMH creates the instance, so the subject has to arrive through a static field. */
    private static final AtomicReference<Subject> SUBJECT = new AtomicReference<>();

    private final Subject subject = requireNonNull(SUBJECT.get());

    /** The call under test. Both methods run on JMH's thread. */
    public interface Subject {
        /** Waits for earlier calls to take effect. Not timed. */
        void drain();

        void call();
    }

    /** The seconds per call in each window. */
    public static List<Double> time(Subject subject, int windows, double windowSeconds) {
        SUBJECT.set(subject);
        return Jmh.callsPerSecond(Jmh.options(CallBenchmark.class, "calls", windows, windowSeconds))
                .mapToObj(calls -> 1 / calls)
                .toList();
    }

    @Setup(Level.Invocation)
    public void drain() {
        subject.drain();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void calls() {
        for (int i = 0; i < BATCH; i++) {
            subject.call();
        }
    }
}
