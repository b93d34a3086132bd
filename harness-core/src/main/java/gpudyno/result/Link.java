package gpudyno.result;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The route between two devices. What is not known is absent.
 *
 * @param peerAccess whether each can address the other's memory
 * @param nvlinks the NVLinks that the pair can use, directly or through switches
 * @param path as {@code nvidia-smi topo -m} names it, such as PIX or SYS; or {@link #NEURONLINK}
 */
public record Link(
        List<Integer> devices,
        @Nullable Boolean peerAccess,
        @Nullable Integer nvlinks,
        @Nullable String path) {
    public static final String NEURONLINK = "NeuronLink";

    public Link {
        devices = Fields.orEmpty(devices);
        Fields.require(devices.size() == 2, "a link joins two devices");
    }

    /** One for each pair of these Neuron chips that are neighbours. */
    public static List<Link> amongNeighbours(List<Device> chips) {
        return chips.stream()
                .flatMap(one -> chips.stream()
                        .filter(other -> other.index() > one.index() && (names(one, other) || names(other, one)))
                        .map(other -> new Link(List.of(one.index(), other.index()), null, null, NEURONLINK)))
                .toList();
    }

    private static boolean names(Device chip, Device other) {
        return requireNonNull(chip.neuron()).neighbours().contains(other.localIndex());
    }

    public static Optional<Link> between(List<Link> links, int one, int other) {
        return links.stream()
                .filter(link -> link.devices.contains(one) && link.devices.contains(other))
                .findFirst();
    }

    public boolean lacksPeerAccess() {
        return Objects.equals(peerAccess, false);
    }
}
