package gpudyno.cuda.nccl;

import gpudyno.cuda.driver.Gpu;
import gpudyno.host.NumaAffinity;
import gpudyno.measure.RankAssignment;
import gpudyno.measure.Resources;
import gpudyno.result.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** This process's ranks of one group. One thread driving them all would add its launches to a small collective's time. */
public final class Communicator implements AutoCloseable {
    /** NCCL's start-up needs more than the 1 MB of a Java thread. */
    private static final long STACK_BYTES = 16 * Numbers.MIB;

    /** A rank that is blocked inside NCCL cannot abort, and is left to the end of the process. */
    private static final int ABORT_SECONDS = 3;

    private final Resources owner = new Resources();
    private final List<Rank> ranks = new ArrayList<>();
    private final List<ExecutorService> threads = new ArrayList<>();
    private final CompletableFuture<RuntimeException> firstFailure = new CompletableFuture<>();

    /** Returns once every rank of the group, in whichever process, has joined. NCCL must be loaded. */
    public Communicator(List<Gpu> gpus, RankAssignment assignment) {
        for (Gpu gpu : gpus) {
            ranks.add(new Rank(gpu, assignment.firstRank() + ranks.size(), assignment, firstFailure::isDone, owner));
            threads.add(Executors.newSingleThreadExecutor(work -> {
                Thread thread = new Thread(null, work, "GPU " + gpu.index(), STACK_BYTES);
                thread.setDaemon(true);
                return thread;
            }));
        }
        // Each rank polls, so it needs a CPU. The threads that NCCL starts inherit the binding.
        forEach(rank -> {
            NumaAffinity.widenTo(gpus.size());
            rank.connect();
        });
    }

    public List<Rank> ranks() {
        return List.copyOf(ranks);
    }

    /** After a failure, kernels may still be waiting, and freeing memory would wait for them. */
    public boolean broken() {
        return firstFailure.isDone();
    }

    /** Runs a task for all ranks at once. If one fails, all abort, and its failure is thrown. */
    public <T> List<T> each(Function<Rank, T> task) {
        List<CompletableFuture<T>> running = IntStream.range(0, ranks.size())
                .mapToObj(index -> CompletableFuture.supplyAsync(() -> run(task, ranks.get(index)), threads.get(index)))
                .toList();
        CompletableFuture<Boolean> ended = CompletableFuture.allOf(running.toArray(CompletableFuture[]::new))
                .handle((unused, failure) -> true);
        CompletableFuture.anyOf(ended, firstFailure).join();
        if (broken()) {
            ended.completeOnTimeout(false, ABORT_SECONDS, TimeUnit.SECONDS).join();
            throw firstFailure.join();
        }
        return running.stream().map(CompletableFuture::join).toList();
    }

    public void forEach(Consumer<Rank> task) {
        each(rank -> {
            task.accept(rank);
            return rank;
        });
    }

    @Override
    public void close() {
        if (!broken()) {
            forEach(Rank::disconnect);
            owner.close();
        }
        threads.forEach(ExecutorService::shutdown);
    }

    private <T> T run(Function<Rank, T> task, Rank rank) {
        try {
            rank.gpu().use();
            return task.apply(rank);
        } catch (RuntimeException e) {
            firstFailure.complete(e);
            rank.abort();
            throw e;
        }
    }
}
