package gpudyno.probe;

import gpudyno.result.Keyword;

/** How much a run measures. */
public enum Profile implements Keyword {
    QUICK,
    FULL
}
