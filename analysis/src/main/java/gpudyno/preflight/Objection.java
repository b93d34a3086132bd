package gpudyno.preflight;

import gpudyno.result.Finding;

/** What is wrong with a setting. {@code effect} continues a sentence that begins with the setting. */
record Objection(Finding.Severity severity, String kind, String effect) {
    static Objection fatal(String effect) {
        return new Objection(Finding.Severity.FAIL, "fatal-variable", effect);
    }

    static Objection harmful(String effect) {
        return new Objection(Finding.Severity.WARN, Harm.KIND, effect);
    }

    static Objection obsolete(String effect) {
        return new Objection(Finding.Severity.WARN, "obsolete-variable", effect);
    }

    static Objection needless(String effect) {
        return new Objection(Finding.Severity.INFO, "needless-variable", effect);
    }
}
