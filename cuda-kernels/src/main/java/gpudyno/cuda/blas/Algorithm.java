package gpudyno.cuda.blas;

/**
 * One way to multiply given operands.
 *
 * @param enqueue queues one multiplication on the GPU's first stream; the GPU's context must be current
 */
public record Algorithm(String name, String library, Recipe.Form form, Runnable enqueue) {}
