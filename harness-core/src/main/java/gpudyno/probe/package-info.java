/** What is measured, and how many bytes or FLOPs one operation counts. Backends never count work themselves. */
@NullMarked
package gpudyno.probe;

import org.jspecify.annotations.NullMarked;
