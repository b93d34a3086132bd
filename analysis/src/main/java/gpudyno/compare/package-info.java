/** Compares two results, or finds the outliers in a fleet. See docs/checking.md. */
@NullMarked
package gpudyno.compare;

import org.jspecify.annotations.NullMarked;
