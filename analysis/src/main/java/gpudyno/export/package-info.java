/** Turns results and the catalog into the configs of performance models. */
@NullMarked
package gpudyno.export;

import org.jspecify.annotations.NullMarked;
