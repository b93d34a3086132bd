package gpudyno.cuda.nccl;

import gpudyno.cuda.driver.LibrarySearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A folder, as an absolute path, that holds an NCCL. */
public record NcclInstall(String folder) {
    private static final String FILE = "libnccl.so.2";

    /** The installations in or just below the given folders. Loads none of them. */
    public static List<NcclInstall> in(List<Path> folders) {
        return LibrarySearch.holding(FILE, folders).stream()
                .map(folder -> new NcclInstall(folder.toString()))
                .toList();
    }

    Path file() {
        return Path.of(folder, FILE);
    }

    /**
     * The folder that a process must have on its library path from its start. A conda environment's NCCL needs the
     * C++ library beside it, and a JVM loads the system's older one before any of our code runs.
     */
    public Optional<String> libraryPath() {
        return Optional.of(folder).filter(unused -> Files.isDirectory(Path.of(folder, "..", "conda-meta")));
    }

    @Override
    public String toString() {
        return "NCCL in " + folder;
    }
}
