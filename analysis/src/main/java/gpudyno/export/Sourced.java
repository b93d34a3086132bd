package gpudyno.export;

import gpudyno.result.Keyword;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A value of a config, with where it came from. */
record Sourced(double value, Basis basis, String explanation) {
    /** The kinds of origin. */
    enum Basis implements Keyword {
        MEASURED,
        DERIVED,
        DATASHEET,
        GIVEN,
        PLACEHOLDER
    }

    static Sourced derived(double value, String explanation) {
        return new Sourced(value, Basis.DERIVED, explanation);
    }

    static Sourced datasheet(double value, String explanation) {
        return new Sourced(value, Basis.DATASHEET, explanation);
    }

    static Sourced placeholder(double value, String explanation) {
        return new Sourced(value, Basis.PLACEHOLDER, explanation);
    }

    static Sourced givenNetwork(double gbPerSecond) {
        return new Sourced(gbPerSecond, Basis.GIVEN, "--network: one node, one way");
    }

    static Optional<Sourced> median(List<Result> results, Function<Result, Optional<Sourced>> observation) {
        return median(results, "results", observation);
    }

    /** The median of what the sources show, explained as the first is. */
    static <T> Optional<Sourced> median(List<T> sources, String plural, Function<T, Optional<Sourced>> observation) {
        List<Sourced> found = sources.stream()
                .flatMap(source -> observation.apply(source).stream())
                .toList();
        if (found.size() < 2) {
            return found.stream().findFirst();
        }
        double median = Spread.of(found.stream().map(Sourced::value).toList()).median();
        return Optional.of(new Sourced(median, found.get(0).basis, found.get(0).explanation)
                .noting("median of " + found.size() + " " + plural));
    }

    /** The same figure in another unit. */
    Sourced times(double factor) {
        return new Sourced(value * factor, basis, explanation);
    }

    Sourced sharedBy(long gpus) {
        return gpus == 1 ? this : times(1.0 / gpus).noting("shared by " + gpus + " GPUs");
    }

    Sourced noting(String remark) {
        return new Sourced(value, basis, explanation + "; " + remark);
    }
}
