package gpudyno.mock;

import gpudyno.measure.Clock;

/** A clock that moves only when it is told to. */
final class VirtualClock implements Clock {
    private double now;

    @Override
    public double seconds() {
        return now;
    }

    @Override
    public void sleep(double seconds) {
        now += seconds;
    }
}
