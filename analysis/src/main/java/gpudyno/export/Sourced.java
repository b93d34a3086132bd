package gpudyno.export;

import gpudyno.result.Keyword;

/** A value of a config, with where it came from. */
record Sourced(double value, Basis basis, String explanation) {
    /** The kinds of origin. */
    enum Basis implements Keyword {
        MEASURED,
        DERIVED,
        DATASHEET,
        GIVEN,
        PLACEHOLDER
    }

    static Sourced derived(double value, String explanation) {
        return new Sourced(value, Basis.DERIVED, explanation);
    }

    static Sourced datasheet(double value, String explanation) {
        return new Sourced(value, Basis.DATASHEET, explanation);
    }

    Sourced noting(String remark) {
        return new Sourced(value, basis, explanation + "; " + remark);
    }
}
