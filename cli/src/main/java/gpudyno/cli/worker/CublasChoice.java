package gpudyno.cli.worker;

import gpudyno.cuda.CudaBackend;
import gpudyno.cuda.blas.CublasInstall;
import gpudyno.measure.ProbeException;
import gpudyno.probe.Inventory;
import gpudyno.probe.Obstacle;
import gpudyno.result.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The first cuBLAS that suits the driver and passes a test GEMM, or why there is none.
 *
 * @param rejections why each earlier candidate was passed over
 */
public record CublasChoice(
        Optional<CublasInstall> install,
        Map<String, String> software,
        boolean standIn,
        List<Obstacle> rejections,
        int cudaMajor) {
    public static CublasChoice among(List<CublasInstall> candidates, Inventory inventory, Supervisor supervisor) {
        String cuda = inventory.software().getOrDefault(CudaBackend.CUDA_VERSION, "0.0");
        int cudaMajor = Integer.parseInt(cuda.substring(0, cuda.indexOf('.')));
        List<Obstacle> rejections = new ArrayList<>();
        for (CublasInstall candidate : candidates) {
            if (candidate.major() > cudaMajor) {
                rejections.add(
                        new Obstacle(Cause.MISSING_LIBRARY, candidate + " is too new for this driver's CUDA " + cuda));
                continue;
            }
            try {
                Message.Loaded reply = supervisor.load(candidate);
                return new CublasChoice(
                        Optional.of(candidate), reply.software(), reply.standIn(), rejections, cudaMajor);
            } catch (ProbeException e) {
                rejections.add(new Obstacle(e.obstacle().cause(), candidate + " failed its test: " + e.getMessage()));
            }
        }
        return new CublasChoice(Optional.empty(), Map.of(), false, rejections, cudaMajor);
    }

    /** Why GEMM cannot be measured. A wrong product points at the GPU, so it fails and is not just skipped. */
    public Optional<Obstacle> obstacle() {
        if (install.isPresent()) {
            return Optional.empty();
        }
        String tried = rejections.isEmpty()
                ? "no cuBLAS was found"
                : rejections.stream().map(Obstacle::reason).collect(Collectors.joining("; "));
        String remedy = "; install it (pip install " + (cudaMajor >= 13 ? "nvidia-cublas" : "nvidia-cublas-cu12")
                + ", which PyTorch brings too) or name its folder with --library-path";
        return rejections.stream()
                .filter(rejection -> Set.of(Cause.WRONG_OUTPUT, Cause.LOW_MEMORY, Cause.INTERRUPTED)
                        .contains(rejection.cause()))
                .findFirst()
                .or(() -> Optional.of(new Obstacle(Cause.MISSING_LIBRARY, tried + remedy)));
    }
}
