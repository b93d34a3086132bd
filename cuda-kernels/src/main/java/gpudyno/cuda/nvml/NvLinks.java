package gpudyno.cuda.nvml;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A GPU's NVLinks that are up.
 *
 * @param remotes where each leads: a switch, somewhere unknown, or the PCI bus id of a GPU in lower case
 */
public record NvLinks(List<String> remotes) {
    static final String SWITCH = "switch";
    static final String UNKNOWN = "unknown";

    /** The links that traffic to a peer can use: its own, and those through switches as far as both have them. */
    public Optional<Integer> towards(String peerBusId, NvLinks peer) {
        if (remotes.contains(UNKNOWN) || peer.remotes.contains(UNKNOWN)) {
            return Optional.empty();
        }
        return Optional.of(count(peerBusId) + Math.min(count(SWITCH), peer.count(SWITCH)));
    }

    private int count(String remote) {
        return Collections.frequency(remotes, remote);
    }
}
