package gpudyno.result;

/** Whether a measurement has a value. */
public enum Status implements Keyword {
    OK,
    SKIPPED,
    FAILED
}
