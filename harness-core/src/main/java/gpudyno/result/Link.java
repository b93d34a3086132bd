package gpudyno.result;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The route between two devices.
 *
 * @param peerAccess whether each can address the other's memory
 * @param nvlinks the NVLinks that the pair can use, directly or through switches; absent if unknown
 */
public record Link(
        List<Integer> devices, boolean peerAccess, @Nullable Integer nvlinks) {
    public Link {
        devices = Fields.orEmpty(devices);
    }

    public static Optional<Link> between(List<Link> links, int one, int other) {
        return links.stream()
                .filter(link -> link.devices.contains(one) && link.devices.contains(other))
                .findFirst();
    }
}
