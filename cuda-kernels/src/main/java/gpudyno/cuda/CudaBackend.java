package gpudyno.cuda;

import static java.util.Objects.requireNonNull;

import gpudyno.cuda.blas.Cublas;
import gpudyno.cuda.blas.CublasInstall;
import gpudyno.cuda.driver.CudaException;
import gpudyno.cuda.driver.CudaH;
import gpudyno.cuda.driver.Driver;
import gpudyno.cuda.driver.DriverFiles;
import gpudyno.cuda.driver.StandIn;
import gpudyno.cuda.nccl.Communicator;
import gpudyno.cuda.nccl.Nccl;
import gpudyno.cuda.nccl.NcclInstall;
import gpudyno.cuda.nccl.Rank;
import gpudyno.cuda.nvml.Nvml;
import gpudyno.cuda.nvml.SensorWatch;
import gpudyno.cuda.workload.Workloads;
import gpudyno.host.NumaAffinity;
import gpudyno.host.SystemFiles;
import gpudyno.measure.AwakeClock;
import gpudyno.measure.Backend;
import gpudyno.measure.Clock;
import gpudyno.measure.ProbeException;
import gpudyno.measure.RankAssignment;
import gpudyno.measure.Resources;
import gpudyno.measure.Workload;
import gpudyno.probe.Collective;
import gpudyno.probe.DeviceChoice;
import gpudyno.probe.Gemm;
import gpudyno.probe.GemmShape;
import gpudyno.probe.GemmSoak;
import gpudyno.probe.GemmType;
import gpudyno.probe.Inventory;
import gpudyno.probe.Probe;
import gpudyno.result.Cause;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Link;
import gpudyno.result.Origin;
import gpudyno.result.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures the GPUs that the CUDA driver shows. Without a usable one, its inventory says why. */
public final class CudaBackend implements Backend {
    /** The key, in the inventory's software, of the newest CUDA version that the driver supports. */
    public static final String CUDA_VERSION = "cuda";

    private static final double TEST_SECONDS = 30;
    private static final GemmShape TEST_SHAPE = new GemmShape(128, 192, 256);

    private final Resources owner = new Resources();
    private final List<FoundGpu> found = new ArrayList<>();
    /** The test GEMMs that failed where another GPU's passed. Each fails the next probe on its GPU. */
    private final Map<Integer, ProbeException> failedTests = new HashMap<>();

    private final Driver driver;
    private final Inventory inventory;
    private final Clock clock;
    private final @Nullable Workloads workloads;
    private @Nullable Cublas cublas;
    private @Nullable Nccl nccl;
    private @Nullable Communicator group;

    /** Opens the wanted GPUs. */
    public CudaBackend(Driver driver, DeviceChoice wanted, SystemFiles files, Map<String, String> environment) {
        this.driver = driver;
        this.inventory = discover(wanted, new CudaDiagnosis(files, environment));
        this.clock = found.isEmpty() ? AwakeClock.INSTANCE : StandIn.clockOr(AwakeClock.INSTANCE);
        this.workloads = found.isEmpty()
                ? null
                : new Workloads(
                        inventory,
                        byIndex(FoundGpu::gpu),
                        byIndex(gpu -> NumaAffinity.ofDevice(gpu.pciBusId(), files)),
                        !"off".equalsIgnoreCase(environment.get("GPUDYNO_GATE")),
                        owner);
    }

    @Override
    public Inventory inventory() {
        return inventory;
    }

    @Override
    public Clock clock() {
        return clock;
    }

    @Override
    public Workload prepare(Probe probe) {
        // A collective's devices have the job's numbers, and were seen to when its group was joined.
        requireIdle(probe instanceof Collective ? List.of() : probe.devices());
        for (int device : probe.devices()) {
            ProbeException unreported = failedTests.remove(device);
            if (unreported != null) {
                throw unreported.on(device);
            }
        }
        if (CudaSetup.overlaps(probe)) {
            return workloads().prepare((GemmSoak) probe, requireNonNull(cublas), requireNonNull(group));
        }
        return probe instanceof Collective collective
                ? workloads().prepare(collective, requireNonNull(group, "no group was joined"))
                : workloads().prepare(probe, () -> requireNonNull(cublas, "cuBLAS was not loaded"));
    }

    @Override
    public String newGroupId() {
        return requireNonNull(nccl, "NCCL was not loaded").newGroupId();
    }

    @Override
    public void join(RankAssignment assignment) {
        leave();
        requireIdle(assignment.devices());
        group = workloads().join(assignment);
    }

    @Override
    public void leave() {
        Optional<Communicator> left = Optional.ofNullable(group);
        group = null;
        left.ifPresent(Communicator::close);
    }

    @Override
    public Watch watch(List<Integer> devices) {
        return new SensorWatch(found.stream()
                .filter(gpu -> devices.contains(gpu.gpu().index()))
                .flatMap(gpu -> gpu.sensors().stream())
                .toList());
    }

    /**
     * Loads a cuBLAS and proves it with a small GEMM. After a failure, trying another needs a new process.
     *
     * @throws ProbeException unless it gives the right product on some GPU; one bad GPU is not the library's fault
     */
    public Cublas load(CublasInstall install) {
        try {
            cublas = new Cublas(install, driver, owner);
        } catch (UnsatisfiedLinkError e) {
            throw unloadable(e);
        }
        inventory.devices().forEach(cublas::requireSupportOf);
        ProbeException failure = new ProbeException(Cause.ERROR, "no GPU can be opened");
        Map<Integer, ProbeException> failures = new HashMap<>();
        for (int device : inventory.indices()) {
            try (Workload.Batched test = (Workload.Batched)
                    prepare(new Gemm(GemmType.FP16, List.of(device), 0, Long.MAX_VALUE, TEST_SHAPE))) {
                test.poison();
                test.warmUp();
                Optional<String> fault = test.verify().get(0).fault();
                if (fault.isEmpty()) {
                    failedTests.putAll(failures);
                    return cublas;
                }
                failure = new ProbeException(Cause.WRONG_OUTPUT, "wrong output: " + fault.get());
            } catch (ProbeException e) {
                failure = e;
            }
            if (failure.skipReason().cause().status() == Status.FAILED) {
                failures.put(
                        device,
                        new ProbeException(
                                failure.skipReason().cause(), failure.getMessage() + " (in the FP16 test of cuBLAS)"));
            }
        }
        throw failure;
    }

    /**
     * Loads an NCCL, and proves that it suits the driver and the GPU with a group of one.
     *
     * @throws ProbeException if it does not; trying another then needs a new process
     */
    public Nccl load(NcclInstall install) {
        try {
            nccl = new Nccl(install);
        } catch (UnsatisfiedLinkError e) {
            throw unloadable(e);
        }
        nccl.avoidFailingHostMemory(driver);
        join(new RankAssignment(
                newGroupId(), inventory.indices().stream().limit(1).toList(), 0, 1, TEST_SECONDS));
        requireNonNull(group).forEach(Rank::launchKernel);
        leave();
        return nccl;
    }

    @Override
    public void close() {
        leave();
        owner.close();
    }

    /** A job may have started since an earlier worker found these GPUs idle. */
    private void requireIdle(List<Integer> devices) {
        for (int device : inventory.leftAlone()) {
            if (devices.contains(device)) {
                throw new ProbeException(Cause.ABANDONED, "another process began to use GPU " + device);
            }
        }
    }

    private Workloads workloads() {
        if (workloads == null) {
            throw new ProbeException(
                    Cause.ERROR,
                    inventory.findings().stream().map(Finding::message).collect(Collectors.joining("; ")));
        }
        return workloads;
    }

    private static ProbeException unloadable(UnsatisfiedLinkError e) {
        return new ProbeException(
                Cause.MISSING_LIBRARY,
                String.valueOf(e.getMessage()).lines().limit(2).collect(Collectors.joining(" ")));
    }

    private Inventory discover(DeviceChoice wanted, CudaDiagnosis diagnosis) {
        boolean standIn;
        try {
            standIn = StandIn.marks(DriverFiles.load(diagnosis.files()));
        } catch (UnsatisfiedLinkError e) {
            return Inventory.withoutDevices(diagnosis.noDriver(e));
        }
        try {
            driver.init();
            return driver.version() < CudaDiagnosis.OLDEST_CUDA
                    ? Inventory.withoutDevices(diagnosis.oldDriver(driver.version()))
                    : openGpus(wanted, diagnosis, standIn);
        } catch (CudaException e) {
            found.clear();
            return Inventory.withoutDevices(diagnosis.failedInit(e));
        } catch (UnsatisfiedLinkError e) {
            return Inventory.withoutDevices(diagnosis.noBinding(e));
        }
    }

    private Inventory openGpus(DeviceChoice wanted, CudaDiagnosis diagnosis, boolean standIn) {
        Optional<Nvml> nvml = Nvml.open(Nvml.CALL_LIMIT);
        nvml.ifPresent(open -> owner.onClose(open::close));
        List<Finding> findings = new ArrayList<>();
        for (int index : wanted.among(driver.deviceCount())) {
            openGpu(index, wanted.idleOnly(), nvml, diagnosis).ifPresent(findings::add);
        }
        if (nvml.isEmpty()) {
            findings.add(Finding.info(
                    "no-nvml",
                    "NVML (libnvidia-ml.so.1) is not available, so clocks, power and links are not recorded"));
        }
        List<Link> links = found.stream()
                .flatMap(one -> found.stream()
                        .filter(other -> other.gpu().index() > one.gpu().index())
                        .map(other -> one.linkTo(other, driver)))
                .toList();
        Map<String, String> software =
                new TreeMap<>(Map.of("backend", "cuda", CUDA_VERSION, CudaDiagnosis.cudaVersion(driver.version())));
        software.put("binding", driver.binding().keyword());
        nvml.flatMap(Nvml::driverVersion).ifPresent(version -> software.put("driver", version));
        nvml.flatMap(Nvml::takeUnanswered)
                .map(function -> Finding.warn(
                        "nvml-timeout",
                        Explanation.of("the call " + function
                                        + " did not return, so some of the GPUs' limits and links are unknown")
                                .suspecting("a GPU or a driver that hangs")
                                .next("see whether `nvidia-smi` answers, and look for Xid errors in `dmesg`")))
                .ifPresent(findings::add);
        Origin origin = standIn || nvml.map(Nvml::standIn).orElse(false) ? Origin.MOCK : Origin.MEASURED;
        return new Inventory(
                origin, software, found.stream().map(FoundGpu::device).toList(), links, findings);
    }

    /** One GPU that cannot be opened does not keep the others from being measured. */
    private Optional<Finding> openGpu(int index, boolean idleOnly, Optional<Nvml> nvml, CudaDiagnosis diagnosis) {
        try {
            if (FoundGpu.chip(driver, index).capability() < CudaDiagnosis.OLDEST_CAPABILITY) {
                return Optional.of(Finding.fail(
                        Inventory.UNUSABLE,
                        "GPU " + index + " (" + driver.name(index)
                                + ") is older than Volta, the first that the kernels run on; choose others with --devices",
                        index));
            }
            FoundGpu gpu = Resources.build(own -> {
                FoundGpu opened = FoundGpu.open(driver, index, idleOnly, nvml, diagnosis.files(), own);
                owner.onClose(own::close);
                return opened;
            });
            found.add(gpu);
            return gpu.warning();
        } catch (FoundGpu.Busy e) {
            return Optional.of(Inventory.busy(index, requireNonNull(e.getMessage()), true));
        } catch (CudaException e) {
            boolean held =
                    e.code() == CudaH.CUDA_ERROR_DEVICE_UNAVAILABLE || e.code() == CudaH.CUDA_ERROR_OUT_OF_MEMORY;
            return Optional.of(
                    idleOnly && held
                            ? Inventory.busy(index, "takes no further context (" + e.getMessage() + ")", true)
                            : diagnosis.failedGpu(index, e));
        }
    }

    private <T> Map<Integer, T> byIndex(Function<FoundGpu, T> part) {
        return found.stream().collect(Collectors.toMap(gpu -> gpu.gpu().index(), part));
    }
}
