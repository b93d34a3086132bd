package gpudyno.export;

/** The input is readable, but lacks what the export cannot do without. */
public final class NothingToExport extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NothingToExport(String message) {
        super(message);
    }
}
