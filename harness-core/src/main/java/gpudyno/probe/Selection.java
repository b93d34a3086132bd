package gpudyno.probe;

import gpudyno.result.Host;
import gpudyno.result.InputException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which probes the user asked for.
 *
 * @param prefixes beginnings of measurement ids; none means all of the profile
 */
public record Selection(Profile profile, List<String> prefixes, double sustainSeconds) {
    public Selection {
        for (String prefix : prefixes) {
            if (prefix.isEmpty() || Plan.IDS.stream().noneMatch(id -> id.startsWith(prefix))) {
                throw new InputException(
                        "no probe's id begins with '" + prefix + "'; the ids are " + String.join(", ", Plan.IDS));
            }
        }
    }

    /** The probes in running order. A prefix that the profile does not cover is taken from the full one. */
    public List<Probe> probes(Inventory inventory, @Nullable Host host) {
        List<Probe> ofProfile = Plan.of(inventory, host, profile, sustainSeconds);
        if (prefixes.isEmpty()) {
            return ofProfile;
        }
        List<Probe> full = Plan.of(inventory, host, Profile.FULL, sustainSeconds);
        Set<Probe> chosen = new HashSet<>();
        for (String prefix : prefixes) {
            List<Probe> covered = yielding(prefix, ofProfile);
            chosen.addAll(covered.isEmpty() ? yielding(prefix, full) : covered);
        }
        return full.stream().filter(chosen::contains).toList();
    }

    /** The same probes with those of the quick profile first, for a run that may not get through them all. */
    public List<Probe> essentialsFirst(Inventory inventory, @Nullable Host host) {
        Set<Probe> quick = new HashSet<>(Plan.of(inventory, host, Profile.QUICK, sustainSeconds));
        return probes(inventory, host).stream()
                .sorted(Comparator.comparing(probe -> !quick.contains(probe)))
                .toList();
    }

    public boolean wants(String id) {
        return prefixes.isEmpty() || prefixes.stream().anyMatch(id::startsWith);
    }

    private static List<Probe> yielding(String prefix, List<Probe> probes) {
        return probes.stream()
                .filter(probe -> probe.readings().stream()
                        .anyMatch(reading -> reading.id().startsWith(prefix)))
                .toList();
    }
}
