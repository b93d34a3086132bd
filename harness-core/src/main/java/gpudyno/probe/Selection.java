package gpudyno.probe;

import gpudyno.result.Device;
import gpudyno.result.Host;
import gpudyno.result.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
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

    /** The probes of one node in running order. One GPU runs collectives only when they are asked for by name. */
    public List<Probe> probes(Inventory inventory, @Nullable Host host) {
        return among(each -> {
            List<Probe> planned = new ArrayList<>(Plan.of(inventory, host, each, sustainSeconds));
            if (inventory.devices().size() == 1 && !prefixes.isEmpty()) {
                planned.addAll(CollectivePlan.alone(inventory.devices().get(0)));
            }
            return planned;
        });
    }

    /** The collectives on all the GPUs of several processes. */
    public List<Probe> together(List<Device> devices) {
        return among(each -> List.copyOf(CollectivePlan.together(devices, each)));
    }

    /** A prefix that the profile does not cover is taken from the full one. */
    private List<Probe> among(Function<Profile, List<Probe>> plan) {
        List<Probe> ofProfile = plan.apply(profile);
        if (prefixes.isEmpty()) {
            return ofProfile;
        }
        List<Probe> full = plan.apply(Profile.FULL);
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
