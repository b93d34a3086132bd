package gpudyno.measure;

import gpudyno.result.Params;
import java.util.Optional;

/**
 * What a workload says of one lane after it ran.
 *
 * @param params what only running could tell about what was measured, such as whether peer access was granted
 * @param fault what was wrong with the output, if anything
 */
public record LaneReport(Params params, Params details, Optional<String> fault) {}
