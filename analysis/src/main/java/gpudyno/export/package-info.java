/** Turns results and the catalog into the configs of performance models, and into tables and metrics. */
@NullMarked
package gpudyno.export;

import org.jspecify.annotations.NullMarked;
