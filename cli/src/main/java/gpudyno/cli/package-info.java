/** The commands. Data goes to stdout; progress, warnings and errors go to stderr. */
@NullMarked
package gpudyno.cli;

import org.jspecify.annotations.NullMarked;
