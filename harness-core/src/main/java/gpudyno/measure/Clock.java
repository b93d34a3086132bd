package gpudyno.measure;

import java.util.concurrent.locks.LockSupport;

/** The host's time, which the mock backend replaces so that it never waits. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public double seconds() {
            return System.nanoTime() / 1e9;
        }

        @Override
        public void sleep(double seconds) {
            LockSupport.parkNanos((long) (seconds * 1e9));
        }
    };

    /** Seconds since some fixed moment. */
    double seconds();

    void sleep(double seconds);
}
