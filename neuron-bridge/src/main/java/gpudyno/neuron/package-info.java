/** The backends for AWS Trainium and Inferentia: one holds the cores, and one leaves them to nccom-test. */
@NullMarked
package gpudyno.neuron;

import org.jspecify.annotations.NullMarked;
