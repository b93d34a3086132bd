package gpudyno.cuda.workload;

import gpudyno.cuda.blas.Cublas;
import gpudyno.cuda.driver.Gpu;
import gpudyno.cuda.nccl.Communicator;
import gpudyno.cuda.tensor.ScreenWorkload;
import gpudyno.cuda.timing.Gate;
import gpudyno.host.NumaAffinity;
import gpudyno.measure.ProbeException;
import gpudyno.measure.RankAssignment;
import gpudyno.measure.Resources;
import gpudyno.measure.Workload;
import gpudyno.probe.Collective;
import gpudyno.probe.Gemm;
import gpudyno.probe.GemmSoak;
import gpudyno.probe.HostCopy;
import gpudyno.probe.Inventory;
import gpudyno.probe.LaunchCost;
import gpudyno.probe.LayerGemm;
import gpudyno.probe.MemoryLatency;
import gpudyno.probe.MemorySoak;
import gpudyno.probe.MemoryStream;
import gpudyno.probe.PeerProbe;
import gpudyno.probe.Probe;
import gpudyno.probe.SmScreen;
import gpudyno.probe.SmallKernel;
import gpudyno.probe.TensorRate;
import gpudyno.result.Cause;
import gpudyno.result.Params;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the workload for each kind of probe. */
public final class Workloads {
    private final Inventory inventory;
    private final Map<Integer, Gpu> gpus;
    private final Function<Gpu, Gate> gates;
    private final HostCopyWorkloads hostLink;

    public Workloads(
            Inventory inventory,
            Map<Integer, Gpu> gpus,
            Map<Integer, NumaAffinity> nearCpus,
            boolean gated,
            Resources backendOwner) {
        this.inventory = inventory;
        this.gpus = gpus;
        // Probes that run at once begin with different GPUs, and each opens its own gate.
        Map<Gpu, Gate> made = new HashMap<>();
        this.gates = first -> made.computeIfAbsent(first, gpu -> new Gate(gpu, gated, backendOwner));
        this.hostLink = new HostCopyWorkloads(
                gpus, nearCpus, gates.apply(gpus.values().iterator().next()), backendOwner);
    }

    /** Makes this process's part of a group. NCCL must be loaded. */
    public Communicator join(RankAssignment assignment) {
        return new Communicator(assignment.devices().stream().map(this::gpu).toList(), assignment);
    }

    public Workload prepare(Collective probe, Communicator communicator) {
        return Resources.build(owner -> new CollectiveWorkload(probe, communicator, owner));
    }

    /** The communicator must have all of the probe's GPUs. */
    public Workload prepare(GemmSoak probe, Cublas cublas, Communicator communicator) {
        List<Gpu> used = probe.devices().stream().map(this::gpu).toList();
        return Resources.build(owner -> new OverlapWorkload(
                SoakWorkload.of(probe, used, cublas, owner), probe.allReduce(), communicator, owner));
    }

    public Workload prepare(Probe probe, Supplier<Cublas> cublas) {
        List<Gpu> used = probe.devices().stream().map(this::gpu).toList();
        return Resources.build(owner -> {
            Gate gate = gates.apply(used.get(0));
            if (probe instanceof MemoryStream stream) {
                return new MemoryWorkloads(stream, used.get(0), gate, owner).prepare();
            }
            if (probe instanceof MemoryLatency latency) {
                return PointerChase.prepare(used.get(0), used.get(0), latency.bytes(), Params.NONE, gate, owner);
            }
            if (probe instanceof HostCopy copy) {
                return hostLink.prepare(copy, owner);
            }
            if (probe instanceof PeerProbe peer) {
                return new PeerWorkloads(peer, gpus, inventory, gate, owner).prepare();
            }
            if (probe instanceof Gemm gemm) {
                return GemmWorkload.prepare(gemm, used, cublas.get(), gate, owner);
            }
            if (probe instanceof LayerGemm layer) {
                return GemmWorkload.prepare(layer, used.get(0), cublas.get(), gate, owner);
            }
            if (probe instanceof SmallKernel) {
                return SmallKernelWorkload.prepare(used.get(0), gate, owner);
            }
            if (probe instanceof TensorRate tensor) {
                return TensorWorkload.prepare(tensor, used.get(0), gate, owner);
            }
            if (probe instanceof SmScreen screen) {
                return new ScreenWorkload(screen, used.get(0), owner);
            }
            if (probe instanceof GemmSoak soak) {
                return SoakWorkload.of(soak, used, cublas.get(), owner);
            }
            if (probe instanceof MemorySoak soak) {
                return SoakWorkload.of(soak, used, owner);
            }
            if (probe instanceof LaunchCost) {
                return new LaunchWorkload(used.get(0), gate, owner);
            }
            throw new ProbeException(Cause.UNSUPPORTED, "the CUDA backend does not measure " + probe.id());
        });
    }

    /** A worker that replaces a crashed one may find fewer GPUs than the plan was made for. */
    private Gpu gpu(int index) {
        return Optional.ofNullable(gpus.get(index))
                .orElseThrow(() -> new ProbeException(Cause.ERROR, "GPU " + index + " can no longer be opened"));
    }
}
