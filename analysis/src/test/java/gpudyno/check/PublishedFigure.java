package gpudyno.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import gpudyno.Logs;
import gpudyno.MadeUp;
import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Family;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.PcieLink;
import gpudyno.result.Result;
import gpudyno.result.Run;
import gpudyno.result.SourcedResult;
import gpudyno.verdict.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row of {@code published/}, whose README explains the columns. */
record PublishedFigure(
        Accelerator card,
        Optional<Instance> instance,
        String id,
        Params params,
        double value,
        Params link,
        Double networkGbPerSecond,
        boolean healthy,
        String source) {
    static Stream<PublishedFigure> in(String file) {
        try (InputStream table = PublishedFigure.class.getResourceAsStream("/published/" + file)) {
            return new String(table.readAllBytes(), UTF_8).lines().skip(1).map(line -> of(line.split("\t", -1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PublishedFigure of(String[] cells) {
        return new PublishedFigure(
                Logs.CATALOG.accelerator(cells[0]),
                cells[1].isEmpty() ? Optional.empty() : Optional.of(Logs.CATALOG.instance(cells[1])),
                cells[2],
                MadeUp.params(cells[3] + (cells[2].startsWith("host") ? " pinned=true" : "")),
                Double.parseDouble(cells[4]),
                MadeUp.params(cells[5]),
                cells[6].isEmpty() ? null : Double.parseDouble(cells[6]) / 8,
                cells[7].equals("yes"),
                cells[8]);
    }

    Optional<String> stated(String fact) {
        return link.text(Param.unlisted(fact));
    }

    /** The analysis of a machine that has only this figure, multiplied by the factor. */
    Analysis analysed(double factor) {
        int gpus = (int) Math.max(params.count(Param.RANKS), Family.of(id) == Family.P2P ? 2 : 1);
        List<Device> devices =
                IntStream.range(0, gpus).mapToObj(gpu -> device(gpu, gpus)).toList();
        List<Integer> all = devices.stream().map(Device::index).toList();
        List<Link> links = gpus == 2 ? List.of(new Link(all, null, nvlinks(), null)) : List.of();
        Result result = new Result(
                1,
                Origin.IMPORTED,
                null,
                instance.map(Instance::type).orElse(null),
                new Run(List.of(), null, null, null, all),
                new ExpectedHardware(null, null, null, networkGbPerSecond),
                null,
                stated("network").isPresent() ? Map.of("nccl_network", "Socket") : Map.of(),
                Map.of(),
                List.of(),
                devices,
                links,
                List.of(),
                List.of(),
                List.of(),
                List.of(Measurement.of(Metric.of(id), all, value * factor, null, params, Params.NONE)));
        return Checker.analyse(new SourcedResult(result), ExpectedHardware.NOTHING, Logs.CATALOG);
    }

    Verdict verdict(double factor) {
        return analysed(factor).verdict(false);
    }

    private int nvlinks() {
        return stated("nvlinks").map(Integer::valueOf).or(card::certainNvlinks).orElse(0);
    }

    /** With the link and the NVLink domain that a run would have read. */
    private Device device(int index, int gpus) {
        int perNode = gpus / (int) Math.max(1, params.count(Param.NODES));
        int racks = stated("racks").map(Integer::valueOf).orElse(1);
        String domain = stated("domain")
                .map(any -> "rack " + index * racks / gpus)
                .orElse(card.rackScale() && gpus > perNode ? "node " + index / perNode : null);
        PcieLink pcie = stated("pcie")
                .map(text -> new PcieLink(text.charAt(0) - '0', Integer.parseInt(text.substring(2))))
                .or(() -> instance.map(Logs.CATALOG::machine)
                        .orElse(Machine.of(card, 1))
                        .pcie())
                .orElse(null);
        Device.Board board = new Device.Board(null, null, null, null, null, null, null, null, null, domain, null);
        return new Device(index, index / perNode, index % perNode, card.name(), card.id(), null, null, board, pcie);
    }

    @Override
    public String toString() {
        return card.id() + " " + instance.map(Instance::type).orElse("") + " " + id + " " + params + " " + link + " "
                + value;
    }
}
