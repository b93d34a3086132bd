package gpudyno.cuda.blas;

import gpudyno.host.SystemFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the cuBLAS installations of a machine. Loads none of them. */
public final class CublasSearch {
    private static final List<Integer> MAJORS = List.of(13, 12);
    private static final int PYTHON_TIMEOUT_SECONDS = 20;

    /** Where libraries lie below a toolkit, a conda environment or a Python package folder. */
    private static final List<String> BELOW =
            List.of("", "lib64", "lib", "nvidia/cu13/lib", "nvidia/cublas/lib", "torch/lib");

    private CublasSearch() {}

    /** The installations in or just below the given folders, the newest major version first. */
    public static List<CublasInstall> in(List<Path> folders) {
        Map<Path, CublasInstall> byFile = new LinkedHashMap<>();
        for (int major : MAJORS) {
            folders.stream()
                    .flatMap(
                            folder -> BELOW.stream().map(folder.toAbsolutePath().normalize()::resolve))
                    .map(folder -> new CublasInstall(folder.toString(), major))
                    .forEach(
                            install -> realFile(install.ltFile()).ifPresent(file -> byFile.putIfAbsent(file, install)));
        }
        return List.copyOf(byFile.values());
    }

    /** The library path, toolkits, conda, the packages of {@code python3}, and the system's folders. */
    public static List<Path> usualFolders(Map<String, String> environment) {
        SystemFiles system = SystemFiles.LIVE;
        return Stream.of(
                        Stream.of("LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH")
                                .flatMap(name -> Stream.of(
                                        environment.getOrDefault(name, "").split(":"))),
                        system.list("/usr/local").stream().filter(folder -> folder.startsWith("/usr/local/cuda")),
                        Stream.of("/opt/cuda", environment.getOrDefault("CONDA_PREFIX", ""), "/opt/conda"),
                        pythonPath().stream(),
                        Stream.of("/usr/lib/x86_64-linux-gnu", "/usr/lib64"))
                .flatMap(Function.identity())
                // An empty entry means the current folder, which is no place to load code from unasked.
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
    }

    private static List<String> pythonPath() {
        try {
            Process python = new ProcessBuilder("python3", "-c", "import sys; print('\\n'.join(sys.path))")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (python.onExit()
                    .thenApply(ended -> true)
                    .completeOnTimeout(false, PYTHON_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join()) {
                return python.inputReader().lines().toList();
            }
            python.destroyForcibly();
            return List.of();
        } catch (IOException e) {
            return List.of();
        }
    }

    private static Optional<Path> realFile(Path file) {
        try {
            return Optional.of(file.toRealPath());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
