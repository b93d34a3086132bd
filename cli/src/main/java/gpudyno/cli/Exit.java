package gpudyno.cli;

import gpudyno.probe.Inventory;
import gpudyno.result.Finding;
import gpudyno.result.Result;
import gpudyno.result.Status;

/** The exit codes, on which scripts depend. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int COULD_NOT = 3;

    private Exit() {}

    static int of(Result result) {
        if (result.findings().stream().anyMatch(finding -> finding.kind().equals(Inventory.UNUSABLE))) {
            return COULD_NOT;
        }
        boolean failed = result.measurements().stream().anyMatch(measurement -> measurement.status() == Status.FAILED)
                || result.findings().stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAIL);
        return failed ? FAILED : OK;
    }
}
