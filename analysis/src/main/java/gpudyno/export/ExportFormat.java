package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.result.Keyword;

/** Every format that can be exported. */
public enum ExportFormat implements Keyword {
    LLM_ANALYSIS,
    NCCL_TESTS;

    public Export export(ExportRequest request, Catalog catalog) {
        return switch (this) {
            case LLM_ANALYSIS -> new LlmAnalysis(Subject.of(request, catalog), catalog).export();
            case NCCL_TESTS -> new NcclTests(request).export();
        };
    }
}
