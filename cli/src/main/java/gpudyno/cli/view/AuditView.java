package gpudyno.cli.view;

import static java.util.Objects.requireNonNull;

import gpudyno.result.Finding;
import gpudyno.verdict.Verdict;
import java.util.List;

/** Prints findings by their places, as editors read them or as GitHub Actions annotations, and then the verdict. */
public record AuditView(Terminal terminal, boolean annotations, boolean strict) {

    public void print(Verdict verdict) {
        verdict.findings().forEach(annotations ? this::annotate : this::print);
        new VerdictView(terminal).print(new Verdict(verdict.outcome(), verdict.summary(), List.of()));
    }

    private void print(Finding finding) {
        String place = finding.file() + ":" + finding.line() + ": ";
        switch (finding.severity()) {
            case FAIL -> terminal.line(Terminal.Style.FAILURE, place + finding.message());
            case WARN -> terminal.line(Terminal.Style.WARNING, place + "warning: " + finding.message());
            case INFO -> terminal.line(place + "note: " + finding.message());
        }
    }

    private void annotate(Finding finding) {
        String level = switch (finding.severity()) {
            case FAIL -> "error";
            case WARN -> strict ? "error" : "warning";
            case INFO -> "notice";
        };
        String file = escaped(requireNonNull(finding.file()).replaceFirst("^\\./", ""))
                .replace(":", "%3A")
                .replace(",", "%2C");
        terminal.line("::" + level + " file=" + file + ",line=" + finding.line() + ",title=" + finding.kind() + "::"
                + escaped(finding.message()));
    }

    /** A document's words must not be able to end the annotation and begin a command. */
    private static String escaped(String text) {
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
    }
}
