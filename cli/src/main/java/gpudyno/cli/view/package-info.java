/** Text for the terminal. */
@NullMarked
package gpudyno.cli.view;

import org.jspecify.annotations.NullMarked;
