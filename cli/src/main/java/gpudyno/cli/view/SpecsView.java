package gpudyno.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.Figure;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Quantity;
import gpudyno.result.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows the catalog. */
public record SpecsView(Terminal terminal, Catalog catalog) {
    public void printAll() {
        Table accelerators = new Table(
                "LLRRRRR",
                List.of("Accelerator", "Name", "Memory GB", "Memory GB/s", "FP16 TFLOPS", "FP8 TFLOPS", "NVLink GB/s"));
        for (Accelerator accelerator : catalog.accelerators()) {
            Stream<String> figures = Stream.of(
                            Quantity.MEMORY_SIZE,
                            Quantity.MEMORY_BANDWIDTH,
                            Quantity.FP16,
                            Quantity.FP8,
                            Quantity.NVLINK_BANDWIDTH)
                    .map(quantity -> accelerator
                            .value(quantity)
                            .filter(value -> value > 0)
                            .map(SpecsView::exact)
                            .orElse("-"));
            accelerators.add(Stream.concat(
                            Stream.of(
                                    accelerator.id(),
                                    accelerator.description()
                                            + (catalog.fromUser(accelerator) ? " (your catalog)" : "")),
                            figures)
                    .toList());
        }
        accelerators.print(terminal);
        terminal.line("TFLOPS are dense. NVLink is both directions added up, as datasheets print it; one way is half.");
        terminal.line("");
        Table instances = new Table(
                "LLRLLR", List.of("Instance type", "Cloud", "Count", "Accelerator", "Joined by", "Network Gbit/s"));
        catalog.instances()
                .forEach(instance -> instances.add(
                        instance.type(),
                        instance.cloud(),
                        String.valueOf(instance.count()),
                        instance.accelerator(),
                        instance.interconnect().keyword(),
                        exact(instance.networkGbps())));
        instances.print(terminal);
        terminal.line("`gpudyno specs ID` shows every figure of one of them, with its source.");
    }

    public void printEfa(List<Instance> instances) {
        Table table = new Table(
                "LRRLLRL",
                List.of("Instance type", "EFA", "Adapters", "RDMA", "To accelerators", "Gbit/s", "Least aws-ofi-nccl"));
        for (Instance instance : instances) {
            Instance.Efa efa = requireNonNull(instance.efa());
            table.add(
                    instance.type(),
                    "v" + efa.generation(),
                    String.valueOf(efa.adapters()),
                    efa.rdma(),
                    instance.directRdma() ? "yes" : "no",
                    exact(instance.networkGbps()),
                    requireNonNullElse(efa.plugin(), ""));
        }
        table.print(terminal);
    }

    public void print(Instance instance) {
        List<String> sources = new ArrayList<>();
        Table table = new Table("LL", List.of(instance.type(), instance.cloud()));
        table.add("Accelerators", instance.count() + " x " + instance.accelerator());
        table.add("Joined by", instance.interconnect().keyword());
        table.add(
                "Network, one way",
                exact(instance.networkGbps()) + " Gbit/s = " + Numbers.text(instance.networkGbPerSecond())
                        + " GB/s, sustained");
        Instance.Efa efa = instance.efa();
        table.add(
                "EFA",
                efa == null
                        ? "none"
                        : "version " + efa.generation() + ", adapters: " + efa.adapters() + ", RDMA: " + efa.rdma()
                                + (efa.plugin() == null ? "" : ", aws-ofi-nccl from " + efa.plugin()));
        table.add("RDMA to accelerator memory", instance.directRdma() ? "yes" : "no");
        if (instance.pcieGeneration() != null) {
            table.add("Host slots", "PCIe " + instance.pcieGeneration() + ", older than the card");
        }
        if (instance.pcieWidth() != null) {
            table.add("Host lanes", "x" + instance.pcieWidth() + ", which is normal here");
        }
        table.add("Sources", marks(instance.sources(), sources));
        table.print(terminal);
        terminal.line("");
        print(catalog.accelerator(instance.accelerator()), sources);
    }

    public void print(Accelerator accelerator) {
        print(accelerator, new ArrayList<>());
    }

    private void print(Accelerator accelerator, List<String> sources) {
        Table table = new Table("LLL", List.of(accelerator.id(), "Per chip", "Source"));
        for (Figure figure : accelerator.figures()) {
            String derivation = figure.derivation() == null ? "" : "derived: " + figure.derivation() + " ";
            table.add(figure.quantity().label(), value(figure), derivation + marks(figure.sources(), sources));
        }
        accelerator
                .nvlinkGbPerSecond(accelerator.count(Quantity.NVLINK_LINKS))
                .ifPresent(rate ->
                        table.add("NVLink, one way", Numbers.text(rate) + " GB/s", "derived: half of both directions"));
        accelerator
                .hostLinkGbPerSecond()
                .ifPresent(rate ->
                        table.add("Host link, one way", Numbers.text(rate) + " GB/s", "derived from the link above"));
        table.print(terminal);
        terminal.line("");
        if (!accelerator.disputes().isEmpty()) {
            terminal.line(Terminal.Style.HEADING, "Other published figures");
            accelerator
                    .disputes()
                    .forEach(other -> terminal.line(other.quantity().label() + ", " + exact(other.value()) + " and not "
                            + exact(accelerator.value(other.quantity()).orElseThrow()) + " "
                            + other.quantity().unit() + ": " + other.explanation() + ". "
                            + marks(other.sources(), sources)));
            terminal.line("");
        }
        IntStream.range(0, sources.size())
                .forEach(i -> terminal.line("[" + (i + 1) + "] " + catalog.source(sources.get(i))));
    }

    private static String value(Figure figure) {
        if (figure.value() == null) {
            return requireNonNull(figure.text());
        }
        return figure.value() == 0
                ? "none"
                : (exact(figure.value()) + " " + figure.quantity().unit()).strip();
    }

    private static String exact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** Footnote marks for the ids, numbering new ones as they come. */
    private static String marks(List<String> ids, List<String> numbered) {
        ids.stream().distinct().filter(id -> !numbered.contains(id)).toList().forEach(numbered::add);
        return ids.stream().map(id -> "[" + (numbered.indexOf(id) + 1) + "]").collect(Collectors.joining());
    }
}
