package gpudyno.cli.worker;

import static java.util.Objects.requireNonNullElse;

import gpudyno.result.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** A worker's own temporary folder. JCuda loads whatever it finds under its library's name, so none may be shared. */
final class PrivateFolder {
    private PrivateFolder() {}

    /** Only the owner can enter it. */
    static Path create() {
        Path parent = Path.of(Optional.ofNullable(System.getenv("TMPDIR"))
                .filter(folder -> !folder.isEmpty())
                .orElse(System.getProperty("java.io.tmpdir")));
        try {
            return Files.createTempDirectory(parent.toAbsolutePath(), "gpudyno-");
        } catch (IOException e) {
            throw new InputException(
                    "cannot create a temporary folder in " + parent + "; set TMPDIR to a folder that can be written",
                    e);
        }
    }

    /** It holds only files. What cannot be deleted is left to the system's clean-up. */
    static void delete(Path folder) {
        Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0])).forEach(File::delete);
        folder.toFile().delete();
    }
}
