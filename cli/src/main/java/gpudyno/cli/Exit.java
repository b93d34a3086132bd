package gpudyno.cli;

import gpudyno.probe.Inventory;
import gpudyno.result.Finding;
import java.util.List;
import java.util.Set;

/** The exit codes, on which scripts depend. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int COULD_NOT = 3;

    private Exit() {}

    /** A failure comes first, so that no other trouble hides a wrong output. */
    static int of(List<Finding> findings) {
        List<String> failures = findings.stream()
                .filter(finding -> finding.severity() == Finding.Severity.FAIL)
                .map(Finding::kind)
                .toList();
        if (failures.isEmpty()) {
            return OK;
        }
        return failures.stream().allMatch(Set.of(Inventory.UNUSABLE, "missing-gpu")::contains)
                        && failures.contains(Inventory.UNUSABLE)
                ? COULD_NOT
                : FAILED;
    }
}
