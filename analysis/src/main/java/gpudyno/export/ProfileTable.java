package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Figure;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.result.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of an instance profile, with the sources that they cite. */
final class ProfileTable {
    private record Row(String name, String perChip, String perInstance, String measured, String source) {}

    private final Machine machine;
    private final UnaryOperator<String> reword;
    private final Catalog catalog;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> cited = new ArrayList<>();

    ProfileTable(Machine machine, UnaryOperator<String> reword, Catalog catalog) {
        this.reword = reword;
        this.machine = machine;
        this.catalog = catalog;
    }

    /** A figure that adds up over the chips. One that the chip lacks has no row. */
    void total(Quantity quantity, Optional<SourcedValue> measured) {
        stated(quantity)
                .ifPresent(value -> rows.add(new Row(
                        quantity.label(),
                        amount(value, quantity.unit()),
                        amount(value * machine.count(), quantity.unit()),
                        cell(measured, quantity.unit()),
                        sources(quantity))));
    }

    void perChip(Quantity quantity) {
        stated(quantity)
                .ifPresent(value ->
                        rows.add(new Row(quantity.label(), amount(value, quantity.unit()), "", "", sources(quantity))));
    }

    void sparse(Quantity dense, int factor) {
        double value = factor * stated(dense).orElseThrow();
        rows.add(new Row(
                dense.name() + ", sparse",
                amount(value, dense.unit()),
                amount(value * machine.count(), dense.unit()),
                "",
                factor + " x dense " + sources(Quantity.SPARSITY_FACTOR)));
    }

    /** Links get no total: chips share switches and sockets, so their rates do not add up. */
    void link(
            String name,
            double rate,
            Optional<SourcedValue> oneWay,
            Optional<SourcedValue> twoWay,
            List<Quantity> from) {
        String source = "derived "
                + cite(figures(from)
                        .flatMap(figure -> figure.sources().stream())
                        .toList());
        rows.add(new Row(name + ", one way", Numbers.text(rate) + " GB/s", "", cell(oneWay, "GB/s"), source));
        rows.add(new Row(name + ", two-way", Numbers.text(2 * rate) + " GB/s", "", cell(twoWay, "GB/s"), source));
    }

    void network(String name, Instance instance, int ways, Optional<SourcedValue> measured) {
        rows.add(new Row(
                name,
                "",
                amount(ways * instance.networkGbps(), "Gbit/s") + " = "
                        + amount(ways * instance.networkGbPerSecond(), "GB/s"),
                cell(measured, "GB/s"),
                (ways > 1 ? "derived " : "") + cite(instance.sources())));
    }

    void measuredOnly(String name, Optional<SourcedValue> gbPerSecond) {
        gbPerSecond.ifPresent(any -> rows.add(new Row(name, "", "", cell(gbPerSecond, "GB/s"), "")));
    }

    /** Marks for the sources, numbered as they come. */
    String cite(List<String> sources) {
        List<String> marks = new ArrayList<>();
        for (String source : new LinkedHashSet<>(sources)) {
            if (!cited.contains(source)) {
                cited.add(source);
            }
            marks.add(String.valueOf(cited.indexOf(source) + 1));
        }
        return marks.isEmpty() ? "" : "[" + String.join(", ", marks) + "]";
    }

    /** Without a heading for them, the measured figures' column is left out. */
    void addTo(Markdown page, Optional<String> measuredHeading) {
        Function<Row, List<String>> cells = row -> measuredHeading.isPresent()
                ? List.of(row.name, row.perChip, row.perInstance, row.measured, row.source)
                : List.of(row.name, row.perChip, row.perInstance, row.source);
        Row headings =
                new Row("Figure", reword.apply("Per GPU"), "Whole machine", measuredHeading.orElse(""), "Source");
        page.table(
                measuredHeading.isPresent() ? "LRRLL" : "LRRL",
                cells.apply(headings),
                rows.stream().map(cells).toList());
        measuredHeading.ifPresent(heading -> page.block(heading
                + reword.apply(
                        " figures are those of one GPU, pair or group: the slowest. Two-way adds both directions.")));
        page.block(IntStream.range(0, cited.size())
                .mapToObj(i -> (i + 1) + ". " + catalog.source(cited.get(i)))
                .collect(Collectors.joining("\n")));
    }

    private Optional<Double> stated(Quantity quantity) {
        return machine.accelerator().value(quantity).filter(value -> value > 0);
    }

    private String sources(Quantity quantity) {
        return figures(List.of(quantity))
                .map(figure -> ((figure.derivation() == null ? "" : "derived: " + Markdown.text(figure.derivation()))
                                + " " + cite(figure.sources()))
                        .strip())
                .collect(Collectors.joining(" "));
    }

    private Stream<Figure> figures(List<Quantity> quantities) {
        return machine.accelerator().figures().stream().filter(figure -> quantities.contains(figure.quantity()));
    }

    private String cell(Optional<SourcedValue> measured, String unit) {
        return measured.map(figure -> (unit.equals("MiB")
                                ? String.valueOf(Math.round(figure.value()))
                                : Formats.figure(figure.value()))
                        + " " + unit + " (" + Markdown.text(reword.apply(figure.explanation())) + ")")
                .orElse("");
    }

    /** With all the digits that a datasheet has. */
    private static String amount(double value, String unit) {
        return Numbers.significant(value, 8).toPlainString() + " " + unit;
    }
}
