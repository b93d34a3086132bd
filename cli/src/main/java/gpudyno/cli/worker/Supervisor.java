package gpudyno.cli.worker;

import static java.util.Objects.requireNonNull;

import gpudyno.cuda.blas.CublasInstall;
import gpudyno.measure.ProbeException;
import gpudyno.probe.HostMemory;
import gpudyno.probe.Inventory;
import gpudyno.probe.Obstacle;
import gpudyno.probe.Probe;
import gpudyno.probe.StreamKind;
import gpudyno.result.Cause;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a suitable worker alive. After any trouble the worker is replaced, so that trouble costs one request. */
public final class Supervisor implements AutoCloseable {
    /** Opening eight GPUs, or a large library on a network drive, takes a while. */
    private static final double OPEN_SECONDS = 180;

    private static final List<String> DEVICE_JVM = List.of("-XX:+UseSerialGC", "-Xms32m", "-Xmx512m");

    private final Job job;
    private final double graceSeconds;
    private final Consumer<String> workerOutput;
    private final CompletableFuture<Boolean> interruption = new CompletableFuture<>();
    private volatile @Nullable Worker worker;
    private @Nullable Role role;
    private @Nullable CublasInstall loaded;
    private double modelSeconds;

    /** What a worker is for. JMH gets a process that has run nothing else. */
    private record Role(Job job, boolean jmh) {}

    /**
     * Starts no worker yet.
     *
     * @param graceSeconds how much longer than expected a probe may take
     */
    public Supervisor(Job job, double graceSeconds, Consumer<String> workerOutput) {
        this.job = job;
        this.graceSeconds = graceSeconds;
        this.workerOutput = workerOutput;
    }

    /** Starts the first worker. A driver that hangs or crashes already makes the GPUs unusable. */
    public Inventory open() {
        if (job.kind() == Job.Kind.CPU) {
            return Inventory.withoutDevices();
        }
        try {
            return start(new Role(job, false), DEVICE_JVM);
        } catch (ProbeException e) {
            return Inventory.withoutDevices(Finding.fail(
                    Inventory.UNUSABLE,
                    "opening the devices failed: " + e.getMessage() + "; see whether nvidia-smi works"));
        }
    }

    /** Never throws for the probe's sake: whatever goes wrong is in the measurements. */
    public List<Measurement> measure(Probe probe, Optional<CublasInstall> cublas) {
        try {
            if (probe instanceof HostMemory memory) {
                become(new Role(Job.HOST, true), hostJvm(memory));
            } else {
                become(new Role(job, probe.timedByJmh()), DEVICE_JVM);
            }
            cublas.filter(install -> !install.equals(loaded)).ifPresent(this::load);
            double expected = job.kind() == Job.Kind.MOCK ? 0 : probe.pace().expectedSeconds();
            Message.Measured reply =
                    ask(new Message.Measure(probe), Message.Measured.class, 2 * expected + graceSeconds);
            modelSeconds += reply.seconds();
            // An error can leave a context that fails every later call.
            if (reply.measurements().stream().anyMatch(measurement -> measurement.cause() == Cause.ERROR)) {
                discard();
            }
            return reply.measurements();
        } catch (ProbeException e) {
            return probe.without(e.obstacle());
        }
    }

    /** The time that the backends' clocks have counted, which for the mock is all that passes. */
    public double modelSeconds() {
        return modelSeconds;
    }

    /** Ends the request in progress and refuses later ones. Safe from any thread. */
    public void interrupt() {
        interruption.complete(true);
        Optional.ofNullable(worker).ifPresent(Worker::kill);
    }

    public boolean interrupted() {
        return interruption.isDone();
    }

    @Override
    public void close() {
        Optional.ofNullable(worker).ifPresent(Worker::close);
        worker = null;
        role = null;
        loaded = null;
    }

    Message.Loaded load(CublasInstall install) {
        become(new Role(job, false), DEVICE_JVM);
        Message.Loaded reply = ask(new Message.Load(install), Message.Loaded.class, OPEN_SECONDS);
        loaded = install;
        return reply;
    }

    private void become(Role wanted, List<String> jvmOptions) {
        if (!wanted.equals(role)) {
            start(wanted, jvmOptions);
        }
    }

    private Inventory start(Role wanted, List<String> jvmOptions) {
        close();
        if (interrupted()) {
            throw new ProbeException(Obstacle.INTERRUPTED);
        }
        worker = new Worker(jvmOptions, workerOutput);
        role = wanted;
        Message.Opened reply = ask(new Message.Open(wanted.job()), Message.Opened.class, OPEN_SECONDS);
        modelSeconds += reply.seconds();
        return reply.inventory();
    }

    private <T extends Message> T ask(Message request, Class<T> replyType, double deadlineSeconds) {
        Worker asked = requireNonNull(worker);
        try {
            if (interrupted()) {
                asked.kill();
            }
            return asked.ask(request, replyType, deadlineSeconds);
        } catch (ProbeException e) {
            // Ctrl-C reaches the worker too, and it may die before this process has noticed its own signal.
            boolean stopped = interruption
                    .copy()
                    .completeOnTimeout(false, asked.terminated() ? 1000 : 0, TimeUnit.MILLISECONDS)
                    .join();
            discard();
            throw stopped ? new ProbeException(Obstacle.INTERRUPTED) : e;
        }
    }

    private void discard() {
        Optional.ofNullable(worker).ifPresent(Worker::kill);
        close();
    }

    /** G1 never moves large arrays, so they stay on the NUMA node of the thread that made them. */
    private static List<String> hostJvm(HostMemory probe) {
        long mebibytes = 2L * StreamKind.TRIAD.buffers() * probe.bytes() / Numbers.MIB + 256;
        return List.of("-XX:+UseG1GC", "-XX:+UseTransparentHugePages", "-Xms16m", "-Xmx" + mebibytes + "m");
    }
}
