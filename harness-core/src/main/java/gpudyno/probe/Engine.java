package gpudyno.probe;

import gpudyno.result.Keyword;

/** What moves the bytes: one of our kernels, or the driver's copy call. */
public enum Engine implements Keyword {
    KERNEL,
    COPY
}
