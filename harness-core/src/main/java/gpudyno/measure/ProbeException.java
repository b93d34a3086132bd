package gpudyno.measure;

import static java.util.Objects.requireNonNull;

import gpudyno.probe.Obstacle;
import gpudyno.result.Cause;

/** A probe cannot give a value, for a reason that the user can be told. */
public class ProbeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Cause kind;

    public ProbeException(Cause kind, String reason) {
        super(reason);
        this.kind = kind;
    }

    public ProbeException(Obstacle obstacle) {
        this(obstacle.cause(), obstacle.reason());
    }

    public Obstacle obstacle() {
        return new Obstacle(kind, requireNonNull(getMessage()));
    }
}
