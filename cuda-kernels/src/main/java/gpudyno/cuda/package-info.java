/** The CUDA backend: finds the GPUs, or explains why they cannot be used, and runs probes on them. */
@NullMarked
package gpudyno.cuda;

import org.jspecify.annotations.NullMarked;
