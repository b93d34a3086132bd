package gpudyno.probe;

import gpudyno.result.Cause;

/** Why a probe gives no value. */
public record Obstacle(Cause cause, String reason) {
    public static final Obstacle INTERRUPTED = new Obstacle(Cause.INTERRUPTED, "the run was interrupted");

    public static Obstacle unsupported(String reason) {
        return new Obstacle(Cause.UNSUPPORTED, reason);
    }
}
