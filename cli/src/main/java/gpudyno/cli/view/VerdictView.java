package gpudyno.cli.view;

import gpudyno.result.Finding;
import gpudyno.verdict.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Prints findings, the worst last, and then the verdict. */
public record VerdictView(Terminal terminal) {
    public void print(Verdict verdict) {
        print(verdict, finding -> true);
    }

    /** For a run, whose table has shown the figures already. */
    public void printWithoutLadders(Verdict verdict) {
        print(verdict, finding -> !Set.of(Verdict.LADDER, "no-range", "mock").contains(finding.kind()));
    }

    public void printFindings(List<Finding> findings) {
        findings.forEach(finding -> print(finding, ""));
    }

    private void print(Verdict verdict, Predicate<Finding> shown) {
        boolean severalMachines =
                verdict.findings().stream().map(Finding::label).distinct().count() > 1
                        || verdict.findings().stream()
                                        .filter(finding -> finding.line() == null)
                                        .map(Finding::file)
                                        .filter(Objects::nonNull)
                                        .distinct()
                                        .count()
                                > 1;
        Comparator<Finding> order = Comparator.comparing(Finding::severity)
                .reversed()
                .thenComparing(
                        finding -> !Set.of(Verdict.LADDER, Verdict.PASSED).contains(finding.kind()));
        verdict.findings().stream()
                .filter(shown)
                .sorted(order)
                .forEach(finding -> print(finding, severalMachines ? machine(finding) : ""));
        Terminal.Style style = switch (verdict.outcome()) {
            case FAIL -> Terminal.Style.FAILURE;
            case INCONCLUSIVE -> Terminal.Style.WARNING;
            case PASS -> Terminal.Style.HEADING;
        };
        terminal.line(style, "Verdict: " + verdict.outcome().keyword() + " (" + verdict.summary() + ")");
    }

    private void print(Finding finding, String machine) {
        String text = machine
                + finding.message()
                + (finding.line() == null ? "" : " [" + finding.file() + ":" + finding.line() + "]");
        switch (finding.severity()) {
            case FAIL -> terminal.line(Terminal.Style.FAILURE, "Failed: " + text);
            case WARN -> terminal.line(Terminal.Style.WARNING, "Warning: " + text);
            case INFO ->
                terminal.line(
                        switch (finding.kind()) {
                            case Verdict.LADDER -> text;
                            case Verdict.PASSED -> "OK: " + text;
                            default -> "Note: " + text;
                        });
        }
    }

    private static String machine(Finding finding) {
        return finding.label() == null
                ? ""
                : finding.label()
                        + (finding.file() == null || finding.line() != null ? "" : " (" + finding.file() + ")") + ": ";
    }
}
