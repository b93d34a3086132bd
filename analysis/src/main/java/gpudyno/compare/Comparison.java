package gpudyno.compare;

import gpudyno.probe.Formats;
import gpudyno.result.Diagnosis;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares each machine with its own earlier results, and the latest of two machines or of a fleet with each other. */
public final class Comparison {
    /** A decisive figure fails when it is this much slower. */
    static final double FAILING_LOSS = 0.1;

    private Comparison() {}

    /** {@code unreadable} has a finding for each file that could not be read. */
    public static Verdict of(List<ResultSummary> summaries, List<Finding> unreadable, boolean strict) {
        return of(summaries, unreadable, strict, machineGroup -> {});
    }

    /** The same, handing each group of a fleet's like machines to {@code machineGroups}. */
    public static Verdict of(
            List<ResultSummary> results,
            List<Finding> unreadable,
            boolean strict,
            Consumer<MachineGroup> machineGroups) {
        List<Finding> findings = new ArrayList<>(unreadable);
        List<String> remarks = new ArrayList<>();
        if (results.stream().anyMatch(summary -> summary.model().endsWith("(MOCK)"))) {
            findings.add(Finding.info("mock", "MOCK: simulated figures are among these"));
            remarks.add("MOCK figures");
        }
        List<Finding> differences = new ArrayList<>();
        List<History> histories = History.of(results);
        List<ResultSummary> summaries = histories.stream().map(History::latest).toList();
        boolean pair = results.size() == 2 && summaries.size() == 2;
        long judged = pair
                ? new ChangeCheck(summaries.get(0), summaries.get(1), differences).judge()
                : fleet(results, summaries, differences, machineGroups);
        for (History history : histories) {
            judged += history.judge(differences);
        }
        findings.addAll(joined(
                summaries.stream()
                        .flatMap(summary -> summary.own().findings().stream().map(summary::labelled))
                        .toList(),
                differences));
        // Machines that agree may all be slow, so a fleet passes only if each member does.
        List<String> open = summaries.stream()
                .filter(summary ->
                        !pair && results.size() > 1 && summary.own().outcome() == Verdict.Outcome.INCONCLUSIVE)
                .map(ResultSummary::label)
                .toList();
        if (!open.isEmpty()) {
            remarks.add("`gpudyno check` is inconclusive for " + Formats.some(open, ", "));
        }
        boolean untested =
                differences.stream().anyMatch(finding -> finding.kind().equals(History.UNTESTED));
        if (untested) {
            remarks.add("an earlier failure was not tested again");
        }
        if (judged == 0) {
            remarks.add("give two results with figures in common, or three or more of like machines");
        }
        if (!unreadable.isEmpty()) {
            remarks.add(unreadable.size() + " of " + (unreadable.size() + results.size()) + " files could not be read");
        }
        Verdict verdict = Verdict.of(findings, judged, "figure", remarks, strict);
        return open.isEmpty() && unreadable.isEmpty() && !untested ? verdict : verdict.atBestInconclusive();
    }

    /**
     * The files of the machines that are not fit for work, or could not be judged. With each come the nodes that are
     * meant, if its findings single out some of a job's.
     */
    public static Map<String, Set<Integer>> notCleared(List<ResultSummary> results, Verdict verdict, boolean strict) {
        Map<String, List<Finding>> faults = Groups.of(
                verdict.findings().stream()
                        .filter(finding -> ClusterVerdict.fails(finding, strict)
                                || finding.kind().equals(History.UNTESTED)),
                finding -> String.valueOf(finding.file()));
        Map<String, Set<Integer>> files = new LinkedHashMap<>();
        for (History history : History.of(results)) {
            ResultSummary latest = history.latest();
            List<Finding> own = faults.getOrDefault(latest.file(), List.of());
            boolean whole = latest.own().outcome() == Verdict.Outcome.INCONCLUSIVE
                    || own.stream().anyMatch(finding -> finding.nodes().isEmpty());
            if (whole || !own.isEmpty()) {
                files.put(
                        latest.file(),
                        whole
                                ? Set.of()
                                : own.stream()
                                        .flatMap(finding -> finding.nodes().stream())
                                        .collect(Collectors.toCollection(TreeSet::new)));
            }
        }
        return files;
    }

    /** The results of one machine are no fleet. */
    private static long fleet(
            List<ResultSummary> results,
            List<ResultSummary> latest,
            List<Finding> findings,
            Consumer<MachineGroup> machineGroups) {
        return latest.size() == 1 && results.size() > 1 ? 0 : new FleetCheck(latest, findings, machineGroups).judge();
    }

    /** A fault that the comparison names too is listed once, with its causes, unless it is worse by itself. */
    private static List<Finding> joined(List<Finding> own, List<Finding> differences) {
        List<Finding> apart = new ArrayList<>();
        List<Finding> explained = new ArrayList<>(differences);
        Map<List<Object>, Integer> positions = new HashMap<>();
        IntStream.range(0, differences.size()).forEach(at -> positions.putIfAbsent(identity(differences.get(at)), at));
        for (Finding finding : own) {
            Integer at = positions.get(identity(finding));
            Explanation words = finding.explanation();
            if (at == null || finding.severity().compareTo(explained.get(at).severity()) < 0) {
                apart.add(finding);
            } else if (words.next() != null) {
                Finding difference = explained.get(at);
                explained.set(
                        at,
                        difference.with(difference.explanation().with(new Diagnosis(words.causes(), words.next()))));
            }
        }
        apart.addAll(explained);
        return apart;
    }

    private static List<Object> identity(Finding finding) {
        return List.of(String.valueOf(finding.file()), finding.kind(), finding.devices());
    }
}
