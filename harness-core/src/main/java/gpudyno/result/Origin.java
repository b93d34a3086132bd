package gpudyno.result;

/** Where a result's figures came from. Both the mock backend and the stand-in libraries give {@code MOCK}. */
public enum Origin implements Keyword {
    MEASURED,
    MOCK,
    IMPORTED
}
