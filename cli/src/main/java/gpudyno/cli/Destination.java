package gpudyno.cli;

import gpudyno.cli.view.Terminal;
import gpudyno.result.InputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Where a document goes: stdout, a file that the user named, or a new file that replaces nothing. */
final class Destination {
    private static final Path HERE = Path.of(".");

    private final Optional<Path> named;
    private final boolean stdout;

    private Destination(Optional<Path> named, boolean stdout) {
        this.named = named;
        this.stdout = stdout;
    }

    /** Writes a document, and can do so more than once. */
    interface Content {
        void writeTo(OutputStream output) throws IOException;
    }

    /** Finds out now whether it can be written, so that no work is wasted. No name means a new file here. */
    static Destination of(Optional<String> name) {
        if (name.equals(Optional.of("-"))) {
            return new Destination(Optional.empty(), true);
        }
        Optional<Path> file = name.map(Destination::path);
        Path folder = file.map(path -> path.toAbsolutePath().getParent()).orElse(HERE);
        String what = "cannot write " + name.orElse("the result to the current folder") + ": ";
        if (file.filter(Files::isDirectory).isPresent()) {
            throw new InputException(what + "it is a folder");
        }
        if (!Files.isDirectory(folder)) {
            throw new InputException(what + "there is no folder " + folder);
        }
        if (!Files.isWritable(file.filter(Files::exists).orElse(folder))) {
            throw new InputException(what + "permission denied; choose another place with -o");
        }
        return new Destination(file, false);
    }

    static Path path(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new InputException(
                    "cannot use the path '" + name + "': " + e.getReason() + "; non-ASCII names need a UTF-8 locale",
                    e);
        }
    }

    static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException || failure instanceof AccessDeniedException) {
            return failure instanceof NoSuchFileException ? "no such file" : "permission denied";
        }
        return String.valueOf(
                failure instanceof FileSystemException system ? system.getReason() : failure.getMessage());
    }

    boolean stdout() {
        return stdout;
    }

    /** Writes the content and returns the file, if any. A new file's name begins with {@code stem}. */
    Optional<Path> write(Content content, String stem, Terminal out) {
        if (stdout) {
            print(content, out);
            return Optional.empty();
        }
        try {
            return Optional.of(named.isPresent() ? replace(named.get(), content) : create(stem, content));
        } catch (IOException e) {
            print(content, out);
            throw new InputException(
                    "cannot write " + named.map(Path::toString).orElse("a new file") + " (" + reason(e)
                            + "), so its contents were printed",
                    e);
        }
    }

    private static void print(Content content, Terminal out) {
        try {
            content.writeTo(out.stream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (out.stream().checkError()) {
            throw new InputException("cannot write to stdout");
        }
    }

    /** An existing file is replaced only by a complete new one. */
    private static Path replace(Path file, Content content) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isWritable(file.toRealPath().getParent())) {
            return fill(file, content);
        }
        Path real = file.toRealPath();
        Path draft = Files.createTempFile(real.getParent(), ".gpudyno-", ".tmp");
        try {
            Files.setPosixFilePermissions(fill(draft, content), Files.getPosixFilePermissions(real));
            Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        return file;
    }

    private static Path create(String stem, Content content) throws IOException {
        int copy = 1;
        while (true) {
            try {
                return fill(Files.createFile(Path.of(stem + (copy == 1 ? "" : "-" + copy) + ".json")), content);
            } catch (FileAlreadyExistsException e) {
                copy++;
            }
        }
    }

    private static Path fill(Path file, Content content) throws IOException {
        try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(file))) {
            content.writeTo(output);
        }
        return file;
    }
}
