/** The backend interface, and the one sampler that sizes, tunes, times and sums up every probe. */
@NullMarked
package gpudyno.measure;

import org.jspecify.annotations.NullMarked;
