package gpudyno.audit.judge;

import gpudyno.audit.claim.Claim;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A catalog figure that a claim is, once it is scaled. */
record Match(Reference reference, Scaling scaling) {

    /** The closest first. {@code slip} is a further factor that the claim's words do not allow. */
    static List<Match> of(Claim claim, Stream<Reference> references, ToDoubleFunction<Reference> slip) {
        return references
                .filter(reference -> reference.value() > 0)
                .flatMap(reference ->
                        Scaling.allowed(claim, reference).stream().map(scaling -> new Match(reference, scaling)))
                .filter(match -> claim.amount().admits(match.value() * slip.applyAsDouble(match.reference)))
                .sorted(Comparator.comparingDouble(match -> Math.abs(Math.log(match.value()
                        * slip.applyAsDouble(match.reference)
                        / claim.amount().each()))))
                .toList();
    }

    double value() {
        return reference.value() * scaling.factor();
    }
}
