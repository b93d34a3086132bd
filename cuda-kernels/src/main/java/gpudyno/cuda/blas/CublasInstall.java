package gpudyno.cuda.blas;

import gpudyno.cuda.driver.LibrarySearch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder, as an absolute path, that holds the cuBLAS of one major CUDA version. */
public record CublasInstall(String folder, int major) {
    /** The installations in or just below the given folders, the newest major version first. */
    public static List<CublasInstall> in(List<Path> folders) {
        return Stream.of(13, 12)
                .flatMap(major -> LibrarySearch.holding("libcublasLt.so." + major, folders).stream()
                        .map(folder -> new CublasInstall(folder.toString(), major)))
                .toList();
    }

    Path ltFile() {
        return Path.of(folder, "libcublasLt.so." + major);
    }

    Path blasFile() {
        return Path.of(folder, "libcublas.so." + major);
    }

    @Override
    public String toString() {
        return "cuBLAS " + major + " in " + folder;
    }
}
