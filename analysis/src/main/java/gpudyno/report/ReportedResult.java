package gpudyno.report;

import gpudyno.check.Analysis;
import gpudyno.compare.ResultSummary;
import gpudyno.result.Device;
import gpudyno.result.Origin;
import gpudyno.verdict.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * What a page needs of one result.
 *
 * @param detail every measurement, which the results of a large fleet do not keep
 * @param firstDevice if it has any, to tell chips from GPUs
 */
public record ReportedResult(
        ResultSummary summary,
        Verdict verdict,
        Origin origin,
        Provenance provenance,
        Optional<Analysis> detail,
        List<Device> firstDevice) {
    ReportedResult withFile(String name) {
        return new ReportedResult(summary.withFile(name), verdict, origin, provenance, detail, firstDevice);
    }

    ReportedResult withoutDetail() {
        return new ReportedResult(summary, verdict, origin, provenance, Optional.empty(), firstDevice);
    }

    boolean mock() {
        return origin == Origin.MOCK;
    }
}
