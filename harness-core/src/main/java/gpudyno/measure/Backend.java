package gpudyno.measure;

import gpudyno.probe.Inventory;
import gpudyno.probe.Probe;
import gpudyno.result.Telemetry;
import java.util.List;

/** Turns probes into work on some kind of device. */
public interface Backend extends AutoCloseable {
    Inventory inventory();

    /**
     * Allocates and fills what the probe needs.
     *
     * @throws ProbeException if it cannot be run
     */
    Workload prepare(Probe probe);

    /** Starts reading the devices' sensors. */
    default Watch watch(List<Integer> devices) {
        return List::of;
    }

    default Clock clock() {
        return Clock.SYSTEM;
    }

    @Override
    default void close() {}

    /** Sensor readings in progress. */
    interface Watch {
        /** Ends the readings, and sums them up for each device that has sensors. */
        List<Telemetry> stop();
    }
}
