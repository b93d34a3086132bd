/** The Neuron runtime, libnrt, through the JNI library in {@code src/main/c}. */
@NullMarked
package gpudyno.neuron.runtime;

import org.jspecify.annotations.NullMarked;
