package gpudyno.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Stdout or stderr. Styles and rewritten lines are used only on a terminal. */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream stream;
    private final boolean interactive;
    private final boolean coloured;
    private boolean statusShown;

    /** How a line stands out. */
    public enum Style {
        PLAIN(""),
        HEADING("\033[1m"),
        WARNING("\033[33m"),
        FAILURE("\033[31m");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    public Terminal(OutputStream stream, boolean interactive, Map<String, String> environment) {
        this.stream = new PrintStream(stream, true, UTF_8);
        // Open MPI gives every rank a pseudo-terminal, wherever the output goes.
        this.interactive = interactive
                && !"dumb".equals(environment.get("TERM"))
                && !environment.containsKey("OMPI_COMM_WORLD_RANK");
        this.coloured =
                this.interactive && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    public static Terminal out() {
        return new Terminal(new FileOutputStream(FileDescriptor.out), isTerminal(1), System.getenv());
    }

    public static Terminal err() {
        return new Terminal(new FileOutputStream(FileDescriptor.err), isTerminal(2), System.getenv());
    }

    public void line(String text) {
        line(Style.PLAIN, text);
    }

    /** Control characters in the text, which may come from a file, are not passed to the terminal. */
    public synchronized void line(Style style, String text) {
        clearStatus();
        String harmless = text.replaceAll("\\p{Cc}", " ");
        stream.println(coloured && style != Style.PLAIN ? style.code + harmless + "\033[0m" : harmless);
    }

    /** For documents, which are written as they are. */
    public PrintStream stream() {
        return stream;
    }

    public synchronized void clearStatus() {
        if (statusShown) {
            stream.print(ERASE_LINE);
            statusShown = false;
        }
    }

    boolean interactive() {
        return interactive;
    }

    /** A line that the next output replaces. */
    synchronized void status(String text) {
        stream.print(ERASE_LINE + text);
        statusShown = true;
    }

    /** Java's own test cannot tell stdout from stderr. */
    private static boolean isTerminal(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/|tty|console).*");
        } catch (IOException e) {
            return false;
        }
    }
}
