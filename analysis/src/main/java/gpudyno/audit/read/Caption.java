package gpudyno.audit.read;

import gpudyno.audit.claim.Cue;
import gpudyno.audit.claim.Measure;
import gpudyno.audit.claim.Topic;
import java.util.List;
import java.util.Optional;

/**
 * What the words around a table, list or sentence say of all its figures.
 *
 * @param types the data types that they name
 */
record Caption(String heading, boolean sparse, boolean dense, Optional<Measure> unit, List<Topic> types) {
    /** The heading is the first line. */
    static Caption of(String text) {
        return new Caption(
                text.lines().findFirst().orElse(""),
                Cue.SPARSE.isIn(text),
                Cue.DENSE.isIn(text),
                Measure.in(text),
                Topic.in(text, Measure.Kind.COMPUTE));
    }
}
