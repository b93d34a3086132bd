package gpudyno.cuda.workload;

import gpudyno.cuda.driver.Gpu;
import gpudyno.measure.Resources;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Device memory that can be filled with test data, poisoned and checked. */
record DeviceBuffer(Gpu gpu, long address, long bytes) {
    static DeviceBuffer allocate(Gpu gpu, long bytes, Resources owner) {
        return new DeviceBuffer(gpu, gpu.allocate(bytes, owner), bytes);
    }

    long words() {
        return bytes / Gpu.WORD_BYTES;
    }

    /** Runs a fill kernel over the buffer. */
    DeviceBuffer filled(String kernel, long... arguments) {
        gpu.forEach(
                kernel,
                words(),
                LongStream.concat(LongStream.of(address), LongStream.of(arguments))
                        .toArray());
        return this;
    }

    DeviceBuffer withPattern(int seed) {
        return filled("fill_pattern", seed);
    }

    void poison() {
        gpu.fill(address, bytes, TestData.POISON);
    }

    /** Runs a check kernel over the buffer, and returns what it counted. */
    long count(String kernel, long... arguments) {
        try (Resources owner = new Resources()) {
            long counter = gpu.allocate(Long.BYTES, owner);
            gpu.fill(counter, Long.BYTES, 0);
            gpu.forEach(
                    kernel,
                    words(),
                    Stream.of(new long[] {address}, arguments, new long[] {counter})
                            .flatMapToLong(LongStream::of)
                            .toArray());
            return gpu.readLong(counter);
        }
    }

    Optional<String> checkPattern(int seed) {
        return fault(count("check_pattern", seed));
    }

    Optional<String> fault(long wrongWords) {
        return wrongWords == 0
                ? Optional.empty()
                : Optional.of(wrongWords + " of " + words() + " 16-byte words differ on GPU " + gpu.index());
    }
}
