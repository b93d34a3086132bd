package gpudyno.runner.worker;

import gpudyno.measure.ProbeException;
import gpudyno.measure.RankAssignment;
import gpudyno.mock.MockSpec;
import gpudyno.probe.Collective;
import gpudyno.probe.Concurrent;
import gpudyno.probe.HostProbe;
import gpudyno.probe.Inventory;
import gpudyno.probe.Probe;
import gpudyno.probe.SamplingPolicy;
import gpudyno.probe.SkipReason;
import gpudyno.probe.Soak;
import gpudyno.probe.StreamKind;
import gpudyno.result.Cause;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.vendor.WorkerSetup;
import gpudyno.vendor.WorkerSpec;
import gpudyno.vendor.Workers;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Has each probe measured in a worker that its vendor has set up, within a deadline. */
public final class Supervisor {
    /** A worker aborts a collective at its own deadline, and gets this much longer to do so and say it. */
    private static final double ABORT_SECONDS = 8;

    private static final double LEAST_GROUP_SECONDS = 60;

    /** These can leave a context or a communicator that fails every later call. */
    private static final Set<Cause> LASTING = EnumSet.of(Cause.ERROR, Cause.HANG, Cause.SMALL_SHM);

    private final Target target;
    private final WorkerManager workers;
    private final Inventory inventory;
    private final WorkerSetup setup;
    private final Map<Class<?>, SkipReason> abandoned = new HashMap<>();

    /** Starts the first worker, which finds the devices. */
    public Supervisor(Target target, WorkerManager workers) {
        this.target = target;
        this.workers = workers;
        this.inventory = discover();
        this.setup = target.vendor()
                .filter(vendor -> !inventory.devices().isEmpty())
                .map(vendor -> vendor.setup(workers, target.devices(), inventory))
                .orElseGet(() -> new WorkerSetup.Plain(workers, target.backend()));
    }

    public Target target() {
        return target;
    }

    public WorkerManager workers() {
        return workers;
    }

    public Inventory inventory() {
        return inventory;
    }

    public WorkerSetup setup() {
        return setup;
    }

    /** Never throws for the probe's sake: whatever goes wrong is in the measurements. */
    public List<Measurement> measure(Probe probe) {
        if (abandoned.containsKey(probe.getClass())) {
            return probe.without(abandoned.get(probe.getClass()));
        }
        try {
            prepare(Concurrent.typical(probe));
            List<Measurement> measurements = workers.measure(probe, deadlineSeconds(probe));
            if (measurements.stream().map(Measurement::cause).anyMatch(LASTING::contains)) {
                workers.discard();
            }
            return measurements;
        } catch (ProbeException e) {
            if (e.skipReason().cause() == Cause.HANG) {
                probe.afterHang().ifPresent(reason -> abandoned.put(probe.getClass(), reason));
            }
            return probe.without(e.skipReason());
        }
    }

    /** This and {@link #join} throw a {@link ProbeException} on any trouble. */
    public String newGroupId(boolean rail) {
        setup.prepareGroup(rail);
        return workers.ask(new WorkerMessage.NewGroupId(), WorkerMessage.GroupId.class, Workers.OPEN_SECONDS)
                .id();
    }

    /** Joining takes longer than any collective, on a large job above all. */
    public void join(RankAssignment assignment, boolean rail) {
        setup.prepareGroup(rail);
        workers.ask(new WorkerMessage.Join(assignment), WorkerMessage.Done.class, 3 * groupSeconds());
    }

    public void leave() {
        if (workers.running()) {
            workers.ask(new WorkerMessage.Leave(), WorkerMessage.Done.class, groupSeconds());
        }
    }

    /** A driver that hangs or crashes already makes the devices unusable. */
    private Inventory discover() {
        if (target.backend() instanceof HostSpec) {
            return Inventory.withoutDevices();
        }
        try {
            return workers.use(WorkerSpec.of(target.backend()));
        } catch (ProbeException e) {
            String next = target.vendor()
                    .map(vendor -> "; see whether " + vendor.platform().advice().listingTool() + " works")
                    .orElse("");
            return Inventory.withoutDevices(
                    Finding.fail(Inventory.UNUSABLE, "opening the devices failed: " + e.getMessage() + next));
        }
    }

    private void prepare(Probe probe) {
        if (probe instanceof HostProbe memory) {
            workers.use(WorkerSpec.of(new HostSpec(), probe), hostJvm(memory));
        } else if (!(probe instanceof Collective)) {
            setup.prepare(probe);
        } else if (!workers.running()) {
            throw new ProbeException(Cause.ABANDONED, "the worker that had joined the group has ended");
        }
    }

    /** Starting NCCL is no probe, so a short deadline for those does not cut it off. */
    private double groupSeconds() {
        return Math.max(graceSeconds(), LEAST_GROUP_SECONDS);
    }

    /** A model hangs only where a fault says so. Any other delay of its worker is a busy host's. */
    public double graceSeconds() {
        return target.isMock() ? Math.max(workers.graceSeconds(), Workers.OPEN_SECONDS) : workers.graceSeconds();
    }

    private double deadlineSeconds(Probe probe) {
        if (target.backend() instanceof MockSpec mock && target.isMock()) {
            return mock.hangs(probe.id()) ? workers.graceSeconds() : graceSeconds();
        }
        SamplingPolicy sampling = probe.sampling();
        // A soak is asked for one stretch at a time.
        double expected =
                probe instanceof Soak ? sampling.setupSeconds() + sampling.sampleSeconds() : sampling.expectedSeconds();
        return workers.graceSeconds() * probe.deadlineFactor()
                + 2 * expected
                + probe.extraSeconds()
                + (probe instanceof Collective ? ABORT_SECONDS : 0);
    }

    /** G1 never moves large arrays, so they stay on the NUMA node of the thread that made them. */
    private static List<String> hostJvm(HostProbe probe) {
        long mebibytes = 2L * StreamKind.TRIAD.buffers() * probe.bytes() / Numbers.MIB + 256;
        return List.of("-XX:+UseG1GC", "-XX:+UseTransparentHugePages", "-Xms16m", "-Xmx" + mebibytes + "m");
    }
}
