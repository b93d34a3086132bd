package gpudyno.report;

import gpudyno.compare.History;
import gpudyno.compare.ResultSummary;
import gpudyno.probe.Formats;
import gpudyno.probe.Platform;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Run;
import gpudyno.verdict.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The top of the page: the verdict, the findings and the machines. The template reads its methods by name. */
record Overview(
        MachineList machineList,
        Optional<Verdict> comparison,
        Optional<Verdict> acceptance,
        List<Finding> unreadable,
        boolean strict) {
    /** More would push the charts out of sight, so the rest are folded. */
    private static final int MOST_UNFOLDED = 12;

    private static final int FEW = 3;

    private static final Set<String> CHANGES = Set.of(History.KIND, History.REPAIRED, History.REPLACED);
    private static final Set<String> OTHER_CHANGES = Set.of("faster", "setup-differs");

    /** A finding, with the machine and the line of a log that it is about. */
    record Item(Finding.Severity severity, String kind, String machine, String message, String place) {
        List<Text.Run> runs() {
            return Text.of(message);
        }
    }

    record Fold(String title, List<Item> items, boolean open) {
        Fold(String title, List<Item> items) {
            this(title, items, items.size() <= FEW);
        }
    }

    String title() {
        List<ReportedResult> machines = machineList.machines();
        if (oneMachine() && machines.size() > 2) {
            return machineList.histories().get(0).latest().label() + ": " + machines.size() + " results";
        }
        return machineList.tooManyToOverlay()
                ? "A fleet of " + machineList.histories().size() + " machines"
                : Formats.some(
                        machines.stream()
                                .map(machine -> machineList.name(machine.summary()))
                                .toList(),
                        ", ");
    }

    boolean mock() {
        return machineList.anyMock();
    }

    boolean allMock() {
        return machineList.machines().stream().allMatch(ReportedResult::mock);
    }

    private boolean oneMachine() {
        return machineList.histories().size() == 1;
    }

    /** Each machine is what its latest result says. */
    private Stream<ReportedResult> latest() {
        return machineList.histories().stream().map(History::latest).map(machineList::result);
    }

    /** Machines that each pass do so even if they have nothing in common to compare. */
    Verdict.Outcome outcome() {
        if (acceptance.isPresent()) {
            return acceptance.get().outcome();
        }
        Set<Verdict.Outcome> own =
                latest().map(machine -> machine.verdict().outcome()).collect(Collectors.toSet());
        if (own.contains(Verdict.Outcome.FAIL)
                || comparison
                        .filter(verdict -> verdict.outcome() == Verdict.Outcome.FAIL)
                        .isPresent()
                || (strict && !unreadable.isEmpty())) {
            return Verdict.Outcome.FAIL;
        }
        boolean untested = comparison.stream()
                .flatMap(verdict -> verdict.findings().stream())
                .anyMatch(finding -> finding.kind().equals(History.UNTESTED));
        return own.contains(Verdict.Outcome.INCONCLUSIVE) || untested || !unreadable.isEmpty()
                ? Verdict.Outcome.INCONCLUSIVE
                : Verdict.Outcome.PASS;
    }

    String summary() {
        if (acceptance.isPresent()) {
            return acceptance.get().summary();
        }
        if (comparison.isEmpty()) {
            return machineList.machines().get(0).verdict().summary()
                    + (unreadable.isEmpty()
                            ? ""
                            : "; " + unreadable.size() + " of " + (unreadable.size() + 1) + " files could not be read");
        }
        String compared =
                comparison.get().outcome().keyword() + ", " + comparison.get().summary();
        if (oneMachine()) {
            ReportedResult latest = latest().findFirst().orElseThrow();
            return machineList.name(latest.summary()) + " by itself: "
                    + latest.verdict().outcome().keyword() + "; with what changed: " + compared;
        }
        String alone = new TreeMap<>(
                        Groups.of(latest(), machine -> machine.verdict().outcome()))
                .entrySet().stream()
                        .map(entry ->
                                entry.getValue().size() + " " + entry.getKey().keyword())
                        .collect(Collectors.joining(", "));
        return "each by itself: " + alone + "; against each other: " + compared;
    }

    List<Text.Run> runs() {
        return Text.of(summary());
    }

    /** What became of a machine. Among more than two, that is left to the notes. */
    List<Item> changes() {
        return items(finding -> isChange(finding, CHANGES)).toList();
    }

    private boolean isChange(Finding finding, Set<String> kinds) {
        return machineList.histories().size() <= 2 && kinds.contains(finding.kind());
    }

    List<Item> complaints() {
        return items(finding -> finding.severity() != Finding.Severity.INFO)
                .limit(MOST_UNFOLDED)
                .toList();
    }

    List<Fold> folds() {
        return Stream.of(
                        new Fold(
                                "More failures and warnings",
                                items(finding -> finding.severity() != Finding.Severity.INFO)
                                        .skip(MOST_UNFOLDED)
                                        .toList()),
                        new Fold(
                                "Other changes",
                                items(finding -> isChange(finding, OTHER_CHANGES))
                                        .toList(),
                                true),
                        new Fold(
                                "What the earlier results found",
                                machineList.histories().stream()
                                        .flatMap(history -> history.earlier().stream())
                                        .flatMap(earlier -> earlier.own().findings().stream()
                                                .map(finding -> item(finding, Optional.of(earlier))))
                                        .toList(),
                                false),
                        new Fold(
                                "Notes",
                                items(finding -> finding.severity() == Finding.Severity.INFO
                                                && !isChange(finding, CHANGES)
                                                && !isChange(finding, OTHER_CHANGES)
                                                && !Set.of(Verdict.LADDER, "mock")
                                                        .contains(finding.kind()))
                                        .toList()),
                        new Fold(
                                "From headline to measurement",
                                items(finding -> finding.kind().equals(Verdict.LADDER))
                                        .toList()))
                .filter(fold -> !fold.items.isEmpty())
                .toList();
    }

    /** The failing ones first, in a fleet. */
    Table machines() {
        Table table = new Table("", "LLLLRL", List.of("Result", "Hardware", "Origin", "Started", "Took", "By itself"));
        for (ReportedResult machine : machineList.machines().stream()
                .sorted(Comparator.comparing(one -> fleet() && one.verdict().outcome() == Verdict.Outcome.PASS))
                .toList()) {
            ResultSummary summary = machine.summary();
            Optional<Run> run = machine.provenance().run();
            table.add(
                    machineList.name(summary),
                    (summary.gpus() > 0 ? summary.gpus() + " x " : "")
                            + summary.model()
                            + summary.instance().map(type -> " in " + type).orElse(""),
                    machine.origin().keyword(),
                    run.map(Run::started).orElse(""),
                    run.map(Run::seconds).map(Formats::duration).orElse(""),
                    comparison.isEmpty()
                            ? ""
                            : machine.verdict().outcome().keyword() + " ("
                                    + machine.verdict().summary() + ")");
        }
        return table;
    }

    boolean fleet() {
        return machineList.tooManyToOverlay() && !oneMachine();
    }

    boolean folded() {
        return machineList.tooManyToOverlay();
    }

    /** The worst first. A fleet's page leaves out each machine's own notes, which run to dozens. */
    private Stream<Item> items(Predicate<Finding> wanted) {
        if (acceptance.isPresent()) {
            return acceptance.get().findings().stream()
                    .filter(wanted)
                    .map(finding -> item(finding, Optional.empty()))
                    .sorted(Comparator.comparing(Item::severity));
        }
        Stream<Item> own = latest().flatMap(machine -> machine.verdict().findings().stream()
                .filter(wanted)
                .filter(finding -> !fleet() || finding.severity() != Finding.Severity.INFO)
                .map(finding -> item(finding, Optional.of(machine.summary()))));
        Map<String, ResultSummary> byFile = new HashMap<>();
        machineList.machines().forEach(machine -> byFile.put(machine.summary().file(), machine.summary()));
        Stream<Item> between = comparison.map(Verdict::findings).orElse(unreadable).stream()
                .filter(wanted)
                .flatMap(finding -> {
                    Optional<ResultSummary> machine = Optional.ofNullable(byFile.get(finding.file()));
                    // A comparison repeats each machine's own failures, which its check has told in full.
                    return machine.stream()
                                    .flatMap(one -> one.own().findings().stream())
                                    .anyMatch(failure -> failure.message().equals(finding.message()))
                            ? Stream.empty()
                            : Stream.of(item(finding, machine));
                });
        return Stream.concat(own, between).distinct().sorted(Comparator.comparing(Item::severity));
    }

    private Item item(Finding finding, Optional<ResultSummary> machine) {
        String noun = machine.map(one -> Platform.of(machineList.result(one).firstDevice()))
                .orElse(Platform.CUDA)
                .noun();
        return new Item(
                finding.severity(),
                finding.kind().replace("gpu", noun.toLowerCase(Locale.ROOT)),
                machine.filter(any -> comparison.isPresent() && !(oneMachine() && CHANGES.contains(finding.kind())))
                        .map(machineList::name)
                        .orElse(""),
                finding.message(),
                finding.line() == null ? "" : finding.file() + ":" + finding.line());
    }
}
