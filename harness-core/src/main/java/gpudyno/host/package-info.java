/** The host: facts from procfs and sysfs, and the probes that JMH times. */
@NullMarked
package gpudyno.host;

import org.jspecify.annotations.NullMarked;
