package gpudyno.probe;

import gpudyno.result.Link;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Orders devices so that the ring's weakest hop has as many NVLinks as possible, as NCCL would. */
final class RingOrder {
    /** The search is exponential, and real meshes give a ring within a few dozen steps. */
    private static final int MOST_STEPS = 10_000;

    private final List<Integer> devices;
    private final List<Link> links;
    private final int leastLinks;
    private int steps;

    private RingOrder(List<Integer> devices, List<Link> links, int leastLinks) {
        this.devices = devices;
        this.links = links;
        this.leastLinks = leastLinks;
    }

    static List<Integer> of(List<Integer> devices, List<Link> links) {
        return links.stream()
                .map(Link::nvlinks)
                .filter(count -> count != null && count > 0)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .flatMap(count -> new RingOrder(devices, links, count).complete(devices.subList(0, 1)).stream())
                .findFirst()
                .orElse(devices);
    }

    private Optional<List<Integer>> complete(List<Integer> path) {
        int last = path.get(path.size() - 1);
        if (path.size() == devices.size()) {
            return joined(last, path.get(0)) ? Optional.of(path) : Optional.empty();
        }
        for (int next : devices) {
            if (!path.contains(next) && joined(last, next) && steps++ < MOST_STEPS) {
                Optional<List<Integer>> ring =
                        complete(Stream.concat(path.stream(), Stream.of(next)).toList());
                if (ring.isPresent()) {
                    return ring;
                }
            }
        }
        return Optional.empty();
    }

    private boolean joined(int one, int other) {
        return Link.between(links, one, other).map(Link::nvlinks).orElse(0) >= leastLinks;
    }
}
