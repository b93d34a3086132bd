/** Published figures of accelerators and cloud instances, each with its source, and the peaks that follow from them. */
@NullMarked
package gpudyno.catalog;

import org.jspecify.annotations.NullMarked;
