package gpudyno.report;

import static java.util.Objects.requireNonNull;

import gpudyno.compare.History;
import gpudyno.compare.ResultSummary;
import gpudyno.probe.Formats;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results of a page, each with a name that no other has, and those of one machine in the order of time. */
final class MachineList {
    private final List<ReportedResult> machines;
    private final IdentityHashMap<ResultSummary, String> names = new IdentityHashMap<>();
    private final IdentityHashMap<ResultSummary, ReportedResult> bySummary = new IdentityHashMap<>();
    private final List<History> histories;
    private final long mocks;

    MachineList(List<ReportedResult> given) {
        UnaryOperator<String> shorten =
                shortNames(given.stream().map(one -> one.summary().file()).toList());
        List<ReportedResult> renamed = given.stream()
                .map(one -> one.withFile(shorten.apply(one.summary().file())))
                .toList();
        renamed.forEach(one -> bySummary.put(one.summary(), one));
        this.histories =
                History.of(renamed.stream().map(ReportedResult::summary).toList());
        this.machines = histories.stream()
                .flatMap(history -> history.results().stream())
                .map(this::result)
                .toList();
        this.mocks = machines.stream().filter(ReportedResult::mock).count();
        Map<String, Long> labels = machines.stream()
                .collect(Collectors.groupingBy(machine -> machine.summary().label(), Collectors.counting()));
        Map<String, Integer> uses = new HashMap<>();
        for (ReportedResult machine : machines) {
            ResultSummary summary = machine.summary();
            String name = labels.getOrDefault(summary.label(), 0L) > 1 ? summary.file() : summary.label();
            // A log that names no host goes by its file, and a pipe has no name worth showing.
            if (name.equals("stdin")) {
                name = machine.provenance().facts().getOrDefault(Provenance.IMPORTED_FROM, "A") + " log";
            }
            int use = uses.merge(name, 1, Integer::sum);
            names.put(summary, use > 1 ? name + " #" + use : name);
        }
    }

    /** Of each path, as few of its last parts as tell it from the others. */
    private static UnaryOperator<String> shortNames(List<String> paths) {
        Map<String, Long> uses = paths.stream()
                .distinct()
                .flatMap(MachineList::endings)
                .collect(Collectors.groupingBy(ending -> ending, Collectors.counting()));
        return path -> endings(path)
                .filter(ending -> uses.getOrDefault(ending, 0L) == 1)
                .findFirst()
                .orElse(path);
    }

    private static Stream<String> endings(String path) {
        return IntStream.iterate(path.length() - 1, at -> at >= 0, at -> at - 1)
                .filter(at -> at == 0 || path.charAt(at - 1) == '/')
                .mapToObj(path::substring);
    }

    List<History> histories() {
        return histories;
    }

    ReportedResult result(ResultSummary summary) {
        return requireNonNull(bySummary.get(summary));
    }

    List<ReportedResult> machines() {
        return machines;
    }

    /** Its label, or its file where labels repeat. Beside real machines, a mock says that it is one. */
    String name(ResultSummary machine) {
        return names.get(machine) + (mock(machine) && mocks < machines.size() ? " (MOCK)" : "");
    }

    boolean mock(ResultSummary machine) {
        return result(machine).mock();
    }

    String devices(ResultSummary machine, List<Integer> indices) {
        return Formats.about(result(machine).firstDevice(), Formats.devices(indices));
    }

    boolean anyMock() {
        return mocks > 0;
    }

    boolean tooManyToOverlay() {
        return machines.size() > HtmlReport.MOST_OVERLAID;
    }

    /** Of a long history only the latest result is charted, and of a large fleet none. */
    Overlay overlay() {
        List<ReportedResult> charted = !tooManyToOverlay()
                ? machines
                : histories.size() == 1 ? List.of(result(histories.get(0).latest())) : List.of();
        return new Overlay(IntStream.range(0, charted.size())
                .mapToObj(at -> new OverlayLayer(
                        name(charted.get(at).summary()),
                        at,
                        charted.get(at).detail().orElseThrow()))
                .toList());
    }
}
