/** Probes made ready to run on claimed cores, with their data and their checks. */
@NullMarked
package gpudyno.neuron.workload;

import org.jspecify.annotations.NullMarked;
