package gpudyno.report;

import gpudyno.check.Assessment;
import gpudyno.compare.Digest;
import gpudyno.result.Origin;
import gpudyno.verdict.Verdict;
import java.util.Optional;

/**
 * What a page needs of one result.
 *
 * @param detail every measurement, which the results of a large fleet do not keep
 */
public record Examined(
        Digest digest, Verdict verdict, Origin origin, Provenance provenance, Optional<Assessment> detail) {
    boolean mock() {
        return origin == Origin.MOCK;
    }
}
