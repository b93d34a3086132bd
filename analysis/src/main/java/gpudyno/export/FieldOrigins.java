package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.check.Checker;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Collects where each value of a config came from, and tells the user. */
final class FieldOrigins {
    private static final int DIGITS = 5;

    private final ExportedMachine subject;
    private final Catalog catalog;
    private final List<ConfigField> fields = new ArrayList<>();

    FieldOrigins(ConfigFigures figures) {
        this.subject = figures.subject();
        this.catalog = figures.catalog();
    }

    static BigDecimal rounded(double value) {
        return Numbers.significant(value, DIGITS);
    }

    /** Returns the value as it is to be written. */
    BigDecimal put(String key, SourcedValue field) {
        return put(key, rounded(field.value()), field);
    }

    /** For a count of bytes, which rounding could raise above what there is. */
    BigDecimal putWhole(String key, SourcedValue field) {
        return put(key, BigDecimal.valueOf(Math.round(field.value())), field);
    }

    void putUnknown(String key, String consequence) {
        fields.add(new ConfigField(key, null, "unknown: " + consequence));
    }

    List<ConfigField> fields() {
        return List.copyOf(fields);
    }

    /** For a JSON config whose tool passes over keys that it does not know. */
    Map<String, Object> provenance(String name) {
        Map<String, Object> provenance = new LinkedHashMap<>();
        provenance.put("name", name);
        subject.request().mockNote().forEach(note -> provenance.put("warning", note));
        provenance.put("gpus", subject.gpus());
        fields.forEach(field -> provenance.put(field.key(), field.origin()));
        return provenance;
    }

    /** The fields, then the remarks and warnings, then how to use the config. */
    List<String> notes(String name, List<String> remarks, List<String> usage) {
        return Stream.of(
                        subject.request().mockNote(),
                        table(name, subject.gpus(), fields, subject::worded),
                        remarks,
                        doubts(),
                        unmeasured(fields),
                        List.of(""),
                        usage)
                .flatMap(List::stream)
                .toList();
    }

    static List<String> table(String name, int gpus, List<ConfigField> fields, UnaryOperator<String> reword) {
        return Stream.concat(
                        Stream.of(name + ", for " + gpus + reword.apply(gpus == 1 ? " GPU:" : " GPUs:")),
                        fields.stream().map(ConfigField::line))
                .toList();
    }

    static List<String> unmeasured(List<ConfigField> fields) {
        return fields.stream().anyMatch(field -> field.origin().contains(ConfigFigures.NOT_MEASURED))
                ? List.of("Warning: fields marked " + ConfigFigures.NOT_MEASURED
                        + " are what such hardware typically delivers, and this machine may differ.")
                : List.of();
    }

    private BigDecimal put(String key, BigDecimal value, SourcedValue field) {
        boolean simulated = subject.mock() && field.basis() == SourcedValue.Basis.MEASURED;
        fields.add(new ConfigField(
                key,
                value,
                field.basis().keyword() + (simulated ? " (mock)" : "") + ": " + subject.worded(field.explanation())));
        return value;
    }

    /** A config from a faulty or busy machine describes that machine, so what `check` holds against it is repeated. */
    private List<String> doubts() {
        return subject.results().stream()
                .flatMap(result -> {
                    List<Integer> used =
                            subject.devices(result).stream().map(Device::index).toList();
                    return Checker.check(result, ExpectedHardware.NOTHING, catalog).findings().stream()
                            .filter(finding -> finding.severity() != Finding.Severity.INFO
                                    && (finding.devices().isEmpty()
                                            || finding.devices().stream().anyMatch(used::contains)));
                })
                .map(finding -> "Warning: " + finding.message())
                .distinct()
                .toList();
    }
}
