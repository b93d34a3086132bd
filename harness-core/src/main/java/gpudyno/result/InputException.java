package gpudyno.result;

/** Wrong usage or unreadable input. The message names the cause and is all that the user sees. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
