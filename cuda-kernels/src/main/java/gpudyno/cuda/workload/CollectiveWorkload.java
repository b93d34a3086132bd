package gpudyno.cuda.workload;

import static java.util.Objects.requireNonNull;

import gpudyno.cuda.driver.Gpu;
import gpudyno.cuda.nccl.Communicator;
import gpudyno.cuda.nccl.Rank;
import gpudyno.cuda.timing.HostTimer;
import gpudyno.measure.Clock;
import gpudyno.measure.LaneReport;
import gpudyno.measure.Resources;
import gpudyno.measure.Workload;
import gpudyno.probe.Collective;
import gpudyno.probe.CollectiveKind;
import gpudyno.result.Numbers;
import gpudyno.result.Param;
import gpudyno.result.Params;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * One collective on this process's ranks. Every process of the group gets the same times from it, so their samplers
 * make the same calls without talking to each other.
 */
final class CollectiveWorkload implements Workload.Batched {
    /** Successive operations use different parts of this much memory, so that they find nothing in L2. */
    private static final long ROTATED_BYTES = 256 * Numbers.MIB;

    private final Collective probe;
    private final Communicator communicator;
    private final Resources owner;
    private final long stride;
    private final long count;
    private final Map<Rank, Buffers> buffers = new HashMap<>();

    private final Map<Rank, Runnable> graphs = new ConcurrentHashMap<>();

    private record Buffers(DeviceBuffer input, DeviceBuffer output, long counter, long slots, Resources graphOwner) {}

    CollectiveWorkload(Collective probe, Communicator communicator, Resources owner) {
        this.probe = probe;
        this.communicator = communicator;
        this.owner = owner;
        this.stride = Math.max(Gpu.WORD_BYTES, probe.bytes());
        this.count =
                probe.bytes() / Float.BYTES / probe.kind().parts(probe.group().ranks());
        communicator.ranks().forEach(rank -> buffers.put(rank, allocate(rank.gpu())));
    }

    @Override
    public long mostOperations() {
        return Collective.ITERATIONS;
    }

    /** NCCL connects an algorithm when a size first needs it. */
    @Override
    public void warmUp() {
        communicator.forEach(rank -> run(rank, 1));
        if (probe.graphed()) {
            communicator.forEach(rank -> graphs.put(
                    rank,
                    rank.gpu()
                            .capture(
                                    () -> enqueue(rank, Collective.ITERATIONS),
                                    buffersOf(rank).graphOwner())));
        }
    }

    /** The checked run has fresh data of its own: sums in place overflow while they are timed. */
    @Override
    public void poison() {}

    @Override
    public List<Double> time(long operations) {
        List<Long> totals = communicator.each(rank -> {
            rank.barrier();
            Clock clock = rank.gpu().hostClock();
            double start = clock.seconds();
            run(rank, operations);
            return rank.sum(Math.round((clock.seconds() - start) * 1e9));
        });
        return List.of(totals.get(0)
                / 1e9
                / probe.group().ranks()
                / operations
                / (probe.graphed() ? Collective.ITERATIONS : 1));
    }

    @Override
    public List<LaneReport> verify() {
        // All processes must agree on the seed, and rank 0's is one that no earlier probe had.
        int seed = communicator
                .each(rank -> rank.sum(rank.number() == 0 ? TestData.freshSeed() : 0))
                .get(0)
                .intValue();
        Optional<String> fault = communicator.each(rank -> checkedRun(rank, seed)).stream()
                .flatMap(Optional::stream)
                .reduce((one, other) -> one + "; " + other);
        return List.of(new LaneReport(Params.NONE, Params.of(Param.TIMER, HostTimer.NAME), fault));
    }

    @Override
    public void close() {
        if (!communicator.broken()) {
            owner.close();
        }
    }

    private Buffers allocate(Gpu gpu) {
        long room = Math.min(ROTATED_BYTES, gpu.use().freeBytes() / 8);
        long slots = Math.max(1, Math.min(Collective.ITERATIONS, room / stride));
        DeviceBuffer output = DeviceBuffer.allocate(gpu, slots * stride, owner);
        DeviceBuffer input = probe.inPlace() ? output : DeviceBuffer.allocate(gpu, slots * stride, owner);
        input.filled("fill_integers", TestData.freshSeed());
        // Each rank's thread makes its own graph, and an owner is for one thread.
        Resources graphOwner = new Resources();
        owner.onClose(graphOwner::close);
        return new Buffers(input, output, gpu.allocate(Long.BYTES, owner), slots, graphOwner);
    }

    /** With a graph, an operation is a launch of it. */
    private void run(Rank rank, long operations) {
        Runnable graph = graphs.get(rank);
        if (graph == null) {
            enqueue(rank, operations);
        } else {
            LongStream.range(0, operations).forEach(launch -> graph.run());
        }
        rank.drain();
    }

    private void enqueue(Rank rank, long operations) {
        long input = input(rank);
        long output = output(rank);
        long slots = buffersOf(rank).slots();
        for (long i = 0; i < operations; i++) {
            long shift = i % slots * stride;
            rank.enqueue(probe.kind(), input + shift, output + shift, count);
        }
    }

    private Optional<String> checkedRun(Rank rank, int seed) {
        buffersOf(rank).output().poison();
        CollectiveTestPattern.input(probe, rank.number()).fill(rank.gpu(), input(rank), seed);
        run(rank, 1);
        return CollectiveTestPattern.output(probe, rank.number()).flatMap(expected -> {
            long wrong = expected.countWrong(
                    rank.gpu(), output(rank), seed, buffersOf(rank).counter());
            return wrong == 0
                    ? Optional.empty()
                    : Optional.of(wrong + " of " + expected.floats() + " values differ on GPU "
                            + rank.gpu().index());
        });
    }

    private long input(Rank rank) {
        return buffersOf(rank).input().address() + ownPart(rank, CollectiveKind.ALL_GATHER);
    }

    private long output(Rank rank) {
        return buffersOf(rank).output().address() + ownPart(rank, CollectiveKind.REDUCE_SCATTER);
    }

    /** In place, the smaller of the two buffers is the rank's own part of the larger. */
    private long ownPart(Rank rank, CollectiveKind kind) {
        return probe.inPlace() && probe.kind() == kind ? rank.number() * count * Float.BYTES : 0;
    }

    private Buffers buffersOf(Rank rank) {
        return requireNonNull(buffers.get(rank));
    }
}
