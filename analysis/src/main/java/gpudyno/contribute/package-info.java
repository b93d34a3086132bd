/** Turns a result into an entry of {@code results/}, and reads the entries' summaries from the jar. */
@NullMarked
package gpudyno.contribute;

import org.jspecify.annotations.NullMarked;
