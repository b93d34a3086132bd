package gpudyno.audit.read;

import gpudyno.audit.claim.Hardware;
import gpudyno.audit.claim.Line;
import java.util.List;

/**
 * What one row, column, list or sentence says about one subject.
 *
 * @param caption the words around it, which may give a data type, a unit or sparsity
 * @param besideHost whether it also lists CPUs, so that plain "memory" is the host's
 */
record Sheet(Hardware subject, List<Entry> entries, Caption caption, boolean besideHost) {

    /**
     * A label and its value.
     *
     * @param comparison the same for entries that stand side by side
     */
    record Entry(String label, String value, Line place, String comparison) {}
}
