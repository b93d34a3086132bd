package gpudyno.probe;

import gpudyno.result.Keyword;

/** A streaming pass over memory, with the number of buffers that it reads or writes. */
public enum StreamKind implements Keyword {
    READ(1),
    WRITE(1),
    COPY(2),
    TRIAD(3);

    private final int buffers;

    StreamKind(int buffers) {
        this.buffers = buffers;
    }

    public int buffers() {
        return buffers;
    }
}
