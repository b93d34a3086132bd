/** A model of any catalog machine, with seeded noise and injectable faults. Its figures are no evidence about hardware. */
@NullMarked
package gpudyno.mock;

import org.jspecify.annotations.NullMarked;
