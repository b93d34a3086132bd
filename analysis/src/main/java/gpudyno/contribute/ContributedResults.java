package gpudyno.contribute;

import com.fasterxml.jackson.databind.MappingIterator;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.export.Export;
import gpudyno.export.ExportRequest;
import gpudyno.export.LlmAnalysisConfig;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Json;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import gpudyno.result.Spelling;
import gpudyno.verdict.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The summaries of the entries that {@code results/} had when the jar was built. */
public final class ContributedResults {
    private final List<EntrySummary> summaries;

    ContributedResults(List<EntrySummary> summaries) {
        this.summaries = summaries.stream()
                .sorted(Comparator.comparing(EntrySummary::id))
                .toList();
    }

    public static ContributedResults bundled() {
        try (MappingIterator<EntrySummary> summaries = Json.MAPPER
                .readerFor(EntrySummary.class)
                .readValues(ContributedResults.class.getResourceAsStream("summaries.json"))) {
            return new ContributedResults(summaries.readAll());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> ids() {
        return summaries.stream().map(EntrySummary::id).toList();
    }

    /** The verdict with notes on how each machine stands among the contributed ones. They never change its outcome. */
    public Verdict withReferences(
            Verdict verdict, List<SourcedResult> inputs, ExpectedHardware stated, Catalog catalog) {
        List<Finding> findings = new ArrayList<>(verdict.findings());
        for (SourcedResult input : inputs) {
            Result result = input.result();
            new ReferenceComparison(
                            result.withDevices(
                                    Identification.of(result, stated, catalog).devices()),
                            summaries)
                    .notes()
                    .forEach(note -> findings.add(Finding.info("contributed", note)
                            .withLabel(result.label())
                            .at(input.file().orElse(null), null)));
        }
        return new Verdict(verdict.outcome(), verdict.summary(), findings);
    }

    /** For each GPU, one of them from the latest entry that passed. */
    public Map<String, ExportRequest.Contributed> byAccelerator() {
        return summaries.stream()
                .filter(entry -> entry.verdict() == Verdict.Outcome.PASS
                        && entry.complaints().isEmpty())
                .sorted(Comparator.comparing(entry -> String.valueOf(entry.date())))
                .collect(Collectors.toMap(
                        EntrySummary::accelerator,
                        entry -> new ExportRequest.Contributed(
                                entry.id(), entry.configs().get(0)),
                        (older, newer) -> newer));
    }

    /** An entry's llm-analysis config. Of the request only the GPUs, the name and the network count. */
    public Export llmAnalysis(String id, ExportRequest request) {
        EntrySummary summary = summaries.stream()
                .filter(entry -> entry.id().equalsIgnoreCase(id.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException("no contributed result is named '" + id + "'; "
                        + Spelling.guess(id, ids())
                                .map(guess -> guess + " In all, ")
                                .orElse("")
                        + (summaries.isEmpty() ? "this jar has none yet" : "this jar has " + String.join(", ", ids()))
                        + ". For typical figures, give --instance TYPE in place of --from"));
        int gpus = request.gpus().orElse(summary.configOfAll().gpus());
        LlmAnalysisConfig config = summary.configs().stream()
                .filter(kept -> kept.gpus() == gpus)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        summary.id() + " has no config for " + gpus + summary.worded(" GPUs; --gpus can be ")
                                + summary.configs().stream()
                                        .map(kept -> String.valueOf(kept.gpus()))
                                        .collect(Collectors.joining(", "))));
        List<String> remarks = new ArrayList<>(List.of(
                "From the contributed " + summary.id() + ": " + summary.machine() + ", " + summary.taken() + "."));
        if (!summary.complaints().isEmpty()) {
            remarks.add("Warning: that machine's verdict was " + summary.verdictText()
                    + ", and the config models its faults.");
        }
        return Optional.ofNullable(request.stated().networkGbPerSecond())
                .map(config::withNetwork)
                .orElse(config)
                .export(request.name().orElse(summary.configName(config)), request.file(), remarks, summary::worded);
    }
}
