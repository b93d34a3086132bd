package gpudyno.cuda.blas;

import java.nio.file.Path;

/** A folder, as an absolute path, that holds the cuBLAS of one major CUDA version. */
public record CublasInstall(String folder, int major) {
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
