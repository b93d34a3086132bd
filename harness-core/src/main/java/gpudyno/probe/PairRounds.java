package gpudyno.probe;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rounds of disjoint pairs, in which nobody meets the same partner twice. */
final class PairRounds {

    /** An end with three partners can be told from a slow partner, and from a slow path. */
    private static final int MOST_ROUNDS = 3;

    private PairRounds() {}

    /** The first rounds of a round-robin tournament. With an odd number, one sits out each round. */
    static <T> List<List<List<T>>> among(List<T> ends) {
        int positions = ends.size() + ends.size() % 2;
        return IntStream.range(0, ends.size() < 2 ? 0 : Math.min(MOST_ROUNDS, positions - 1))
                .mapToObj(round -> pairs(round, positions)
                        .filter(pair -> pair.get(1) < ends.size())
                        .map(pair -> pair.stream().map(ends::get).toList())
                        .toList())
                .toList();
    }

    /** The last position stays, and the others move around it. */
    private static Stream<List<Integer>> pairs(int round, int positions) {
        int moving = positions - 1;
        return IntStream.range(0, positions / 2)
                .mapToObj(step -> Stream.of(
                                (round + step) % moving, step == 0 ? moving : (round - step + moving) % moving)
                        .sorted()
                        .toList());
    }
}
