/** Times streams of work: on the device behind a gate, or by the host's clock. */
@NullMarked
package gpudyno.cuda.timing;

import org.jspecify.annotations.NullMarked;
