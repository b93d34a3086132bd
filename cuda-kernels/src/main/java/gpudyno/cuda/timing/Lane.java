package gpudyno.cuda.timing;

import gpudyno.cuda.driver.Driver;
import gpudyno.cuda.driver.Gpu;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * One stream of work.
 *
 * @param operations queues so many operations on the stream; the GPU's context is current when it is called
 */
public record Lane(Gpu gpu, long stream, LongConsumer operations) {
    /** A lane that makes one call for each operation. */
    public static Lane repeating(Gpu gpu, long stream, Consumer<Driver> operation) {
        return new Lane(gpu, stream, count -> {
            Driver driver = gpu.use();
            for (long i = 0; i < count; i++) {
                operation.accept(driver);
            }
        });
    }

    public void enqueue(long count) {
        if (count > 0) {
            gpu.use();
            operations.accept(count);
        }
    }

    public void await() {
        gpu.use().awaitStream(stream);
    }

    void mark(long event) {
        gpu.use().recordEvent(event, stream);
    }
}
