package gpudyno.neuron.runtime;

import gpudyno.measure.ProbeException;
import gpudyno.result.Cause;
import java.util.Optional;

/** A call into the runtime that did not succeed. */
public final class NrtException extends ProbeException {
    private static final long serialVersionUID = 1;

    private final int code;
    private final int lane;

    /** The native library calls this. */
    NrtException(String function, int code, int lane) {
        super(
                NrtStatus.of(code).map(status -> status.cause(function)).orElse(Cause.ERROR),
                function + " returned "
                        + NrtStatus.of(code).map(NrtStatus::description).orElse("status " + code));
        this.code = code;
        this.lane = lane;
    }

    /** Of the NEFFs that ran at once, the position of the one that failed. */
    public int lane() {
        return lane;
    }

    /** Absent for a status that is newer than this program. */
    public Optional<NrtStatus> status() {
        return NrtStatus.of(code);
    }
}
