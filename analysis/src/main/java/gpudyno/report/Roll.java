package gpudyno.report;

import gpudyno.compare.Digest;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The machines of a page, each with a name that no other has. */
final class Roll {
    private final List<Examined> machines;
    private final IdentityHashMap<Digest, String> names = new IdentityHashMap<>();
    private final Set<Digest> mocks = Collections.newSetFromMap(new IdentityHashMap<>());

    Roll(List<Examined> machines) {
        this.machines = machines;
        Map<String, Long> labels = machines.stream()
                .collect(Collectors.groupingBy(machine -> machine.digest().label(), Collectors.counting()));
        Map<String, Integer> uses = new HashMap<>();
        for (Examined machine : machines) {
            Digest digest = machine.digest();
            String name = labels.getOrDefault(digest.label(), 0L) > 1 ? digest.file() : digest.label();
            int use = uses.merge(name, 1, Integer::sum);
            names.put(digest, use > 1 ? name + " #" + use : name);
            if (machine.mock()) {
                mocks.add(digest);
            }
        }
    }

    List<Examined> machines() {
        return machines;
    }

    /** Its label, or its file where labels repeat. Beside real machines, a mock says that it is one. */
    String name(Digest machine) {
        return names.get(machine) + (mock(machine) && mocks.size() < machines.size() ? " (MOCK)" : "");
    }

    boolean mock(Digest machine) {
        return mocks.contains(machine);
    }

    boolean anyMock() {
        return !mocks.isEmpty();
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
