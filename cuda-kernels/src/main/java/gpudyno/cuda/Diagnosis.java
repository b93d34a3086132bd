package gpudyno.cuda;

import gpudyno.cuda.driver.CudaException;
import gpudyno.cuda.driver.CudaH;
import gpudyno.host.SystemFiles;
import gpudyno.probe.Inventory;
import gpudyno.result.Finding;
import java.util.Map;
import java.util.Optional;

/** Explains why CUDA cannot be used. The driver has been asked first; the PCI bus only tells what its answer means. */
record Diagnosis(SystemFiles files, Map<String, String> environment) {
    /** The PTX in the jar is version 8.2. */
    static final int OLDEST_CUDA = 12_020;

    /** It is compiled for compute capability 7.0. */
    static final int OLDEST_CAPABILITY = 70;

    private static final String NEWER_DRIVER = "install NVIDIA driver 535 or newer";

    static String cudaVersion(int version) {
        return version / 1000 + "." + version % 1000 / 10;
    }

    Finding noDriver() {
        if (gpusOnBus() == 0 || hidesAll()) {
            return noGpu();
        }
        String remedy = files.text("proc/driver/nvidia/version").isPresent()
                ? "the kernel module is loaded, so in a container pass the GPUs in (docker run --gpus all); elsewhere install the driver's libraries"
                : NEWER_DRIVER;
        return unusable(onBus() + ", but libcuda.so.1 cannot be loaded: " + remedy);
    }

    Finding noBinding(Throwable failure) {
        String architecture = System.getProperty("os.arch");
        return unusable(
                architecture.equals("amd64")
                        ? "JCuda's native library cannot be loaded ("
                                + String.valueOf(failure.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                + "); if the temporary folder is mounted noexec, set TMPDIR to another"
                        : "an NVIDIA driver is installed, but CUDA can be measured only from x86-64 hosts, and this one is "
                                + architecture);
    }

    Finding oldDriver(int version) {
        return unusable("the driver is too old: it supports CUDA " + cudaVersion(version) + ", and the kernels need "
                + cudaVersion(OLDEST_CUDA) + "; " + NEWER_DRIVER);
    }

    Finding failedInit(CudaException failure) {
        return switch (failure.code()) {
            case CudaH.CUDA_ERROR_NO_DEVICE ->
                hidesAll() || gpusOnBus() == 0
                        ? noGpu()
                        : unusable(onBus() + ", but the driver finds none" + visibleDevices()
                                + "; check that nvidia-smi lists them and that /dev/nvidia* can be opened");
            case CudaH.CUDA_ERROR_STUB_LIBRARY ->
                gpusOnBus() == 0
                        ? noGpu()
                        : unusable(
                                "libcuda.so.1 is the toolkit's stub, not the driver; take the stubs folder off LD_LIBRARY_PATH");
            default -> unusable(explain(failure));
        };
    }

    Finding failedGpu(int index, CudaException failure) {
        return Finding.fail(Inventory.UNUSABLE, "GPU " + index + " cannot be used: " + explain(failure), index);
    }

    private String explain(CudaException failure) {
        return failure.getMessage() + "; "
                + switch (failure.code()) {
                    case CudaH.CUDA_ERROR_SYSTEM_NOT_READY ->
                        "on an NVSwitch machine this means that the fabric manager is missing or stopped: install the nvidia-fabricmanager that matches the driver, and start it";
                    case CudaH.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ->
                        "the kernel module and libcuda.so.1 are of different versions: reboot, or reload the module";
                    case CudaH.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE ->
                        "a forward-compatibility libcuda.so.1 is in use, which this GPU does not support: take its compat folder off the library path";
                    case CudaH.CUDA_ERROR_UNSUPPORTED_PTX_VERSION -> "the driver is too old: " + NEWER_DRIVER;
                    case CudaH.CUDA_ERROR_JIT_COMPILER_NOT_FOUND ->
                        "the driver's libnvidia-ptxjitcompiler.so.1 is missing: install it, or pass it into the container";
                    case CudaH.CUDA_ERROR_DEVICE_UNAVAILABLE, CudaH.CUDA_ERROR_OUT_OF_MEMORY ->
                        "another process holds the GPU or its memory: see nvidia-smi";
                    case CudaH.CUDA_ERROR_INVALID_DEVICE -> "check the list of devices" + visibleDevices();
                    default -> "see whether nvidia-smi works, and look for Xid errors in dmesg";
                };
    }

    private Finding noGpu() {
        return Finding.info(Inventory.NO_GPU, "no CUDA GPU was found" + visibleDevices());
    }

    /** An empty list and -1 are the usual ways to ask for no GPU. */
    private boolean hidesAll() {
        return environment.getOrDefault("CUDA_VISIBLE_DEVICES", "0").strip().matches("|-1");
    }

    private String visibleDevices() {
        return Optional.ofNullable(environment.get("CUDA_VISIBLE_DEVICES"))
                .map(list -> " (CUDA_VISIBLE_DEVICES is '" + list + "')")
                .orElse("");
    }

    private String onBus() {
        return "the PCI bus has " + gpusOnBus() + " NVIDIA GPU" + (gpusOnBus() == 1 ? "" : "s");
    }

    /** NVIDIA's display-class devices; its switches and audio functions have other classes. */
    private long gpusOnBus() {
        return files.list("sys/bus/pci/devices").stream()
                .filter(device -> files.text(device + "/vendor").equals(Optional.of("0x10de")))
                .filter(device -> files.text(device + "/class").orElse("").startsWith("0x03"))
                .count();
    }

    private static Finding unusable(String message) {
        return Finding.fail(Inventory.UNUSABLE, message);
    }
}
