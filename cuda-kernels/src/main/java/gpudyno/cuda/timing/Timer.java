package gpudyno.cuda.timing;

import java.util.List;

/** Times a batch of operations on each of a workload's lanes. */
public interface Timer {
    List<Lane> lanes();

    /** Each lane's seconds per operation. */
    List<Double> time(long operations);

    /** The most calls that one batch may make on a lane. */
    long mostCalls();

    /** How the times so far were taken. */
    String name();
}
