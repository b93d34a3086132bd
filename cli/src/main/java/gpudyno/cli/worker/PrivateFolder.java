package gpudyno.cli.worker;

import gpudyno.result.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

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
}
