/** What AWS's Neuron tools print. Both the Neuron backend and the importers read it. */
@NullMarked
package gpudyno.neurontools;

import org.jspecify.annotations.NullMarked;
