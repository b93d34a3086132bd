package gpudyno.export;

import gpudyno.result.Result;
import gpudyno.result.Stated;
import java.util.List;
import java.util.Optional;

/**
 * What to export.
 *
 * @param results of like machines; may be empty for {@code peak}
 * @param gpus the number of GPUs that work together; all if absent
 * @param peak whether to write datasheet peaks instead of measurements
 * @param collective the one whose table is wanted, such as all_reduce; all if absent
 */
public record ExportRequest(
        List<Result> results,
        Stated stated,
        Optional<Integer> gpus,
        boolean peak,
        Optional<String> name,
        Optional<String> collective) {}
