/** Which measurements of a result share a row or a curve, and under what name. The report and the Markdown export show these. */
@NullMarked
package gpudyno.grouping;

import org.jspecify.annotations.NullMarked;
