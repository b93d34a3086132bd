/** Finds what will break or slow a job across nodes, from sysfs, variables and the catalog. */
@NullMarked
package gpudyno.preflight;

import org.jspecify.annotations.NullMarked;
