/** The one shape in which every judging command answers. */
@NullMarked
package gpudyno.verdict;

import org.jspecify.annotations.NullMarked;
