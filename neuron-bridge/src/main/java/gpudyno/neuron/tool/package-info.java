/** The programs of the Neuron SDK, and what they are given. */
@NullMarked
package gpudyno.neuron.tool;

import org.jspecify.annotations.NullMarked;
