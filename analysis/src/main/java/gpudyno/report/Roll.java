package gpudyno.report;

import static java.util.Objects.requireNonNull;

import gpudyno.compare.Digest;
import gpudyno.probe.Wording;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The machines of a page, each with a name that no other has. */
final class Roll {
    private final List<Examined> machines;
    private final IdentityHashMap<Digest, String> names = new IdentityHashMap<>();
    private final IdentityHashMap<Digest, Examined> byDigest = new IdentityHashMap<>();
    private final long mocks;

    Roll(List<Examined> machines) {
        this.machines = machines;
        this.mocks = machines.stream().filter(Examined::mock).count();
        Map<String, Long> labels = machines.stream()
                .collect(Collectors.groupingBy(machine -> machine.digest().label(), Collectors.counting()));
        Map<String, Integer> uses = new HashMap<>();
        for (Examined machine : machines) {
            Digest digest = machine.digest();
            String name = labels.getOrDefault(digest.label(), 0L) > 1 ? digest.file() : digest.label();
            int use = uses.merge(name, 1, Integer::sum);
            names.put(digest, use > 1 ? name + " #" + use : name);
            byDigest.put(digest, machine);
        }
    }

    List<Examined> machines() {
        return machines;
    }

    /** Its label, or its file where labels repeat. Beside real machines, a mock says that it is one. */
    String name(Digest machine) {
        return names.get(machine) + (mock(machine) && mocks < machines.size() ? " (MOCK)" : "");
    }

    boolean mock(Digest machine) {
        return requireNonNull(byDigest.get(machine)).mock();
    }

    String devices(Digest machine, List<Integer> indices) {
        return Wording.about(requireNonNull(byDigest.get(machine)).firstDevice(), Wording.devices(indices));
    }

    boolean anyMock() {
        return mocks > 0;
    }

    boolean tooManyToOverlay() {
        return machines.size() > HtmlReport.MOST_OVERLAID;
    }

    Overlay overlay() {
        return new Overlay(IntStream.range(0, tooManyToOverlay() ? 0 : machines.size())
                .mapToObj(at -> new Layer(
                        name(machines.get(at).digest()),
                        at,
                        machines.get(at).detail().orElseThrow()))
                .toList());
    }
}
