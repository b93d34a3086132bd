package gpudyno.report;

import gpudyno.check.Expected;
import gpudyno.result.Unit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words on charts' titles, axes and rules. */
final class Labels {
    private Labels() {}

    static String axis(String unit) {
        return Unit.lowerIsBetter(unit) ? unit + ", lower is better" : unit;
    }

    /** A key for each kind of engine whose ceiling is drawn. */
    static List<Chart.Key> ceilings(Stream<Expected> expectations) {
        return expectations
                .flatMap(known -> known.ceiling().stream())
                .map(ceiling -> new Chart.Key("Ceiling of the " + ceiling.engineName(), Chart.Mark.CEILING))
                .distinct()
                .toList();
    }

    static String sentences(String... sentences) {
        return Stream.of(sentences).filter(sentence -> !sentence.isEmpty()).collect(Collectors.joining(" "));
    }
}
