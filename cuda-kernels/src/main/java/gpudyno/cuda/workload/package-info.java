/** Each probe as work on CUDA devices, with its test data and its verification. */
@NullMarked
package gpudyno.cuda.workload;

import org.jspecify.annotations.NullMarked;
