/** Loads NCCL, and drives each rank of a communicator from a thread of its own. */
@NullMarked
package gpudyno.cuda.nccl;

import org.jspecify.annotations.NullMarked;
