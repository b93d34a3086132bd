package gpudyno.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.importing.NcclTypes;
import gpudyno.probe.CollectiveKind;
import gpudyno.probe.NccomSweep;
import gpudyno.result.Cause;
import gpudyno.result.Device;
import gpudyno.result.Groups;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.Status;
import gpudyno.series.CollectiveSweep;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints each sweep as the table of nccl-tests, for the parsers and the eyes that know it. */
final class NcclTests {
    private static final String LABELS = "%12s  %12s  %8s  %6s  %6s";
    private static final String HALF = "  %7s  %6s  %6s  %6s";

    private static final String HALVED = "Warning: sizes without a figure both out of place and in place are left out.";

    private final ExportRequest request;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> notes = new LinkedHashSet<>();

    NcclTests(ExportRequest request) {
        this.request = request;
    }

    Export export() {
        for (Result result : request.results()) {
            if (result.measurements().stream().anyMatch(NccomSweep::gave)) {
                throw new NothingToExport("a table of nccl-tests needs each size both out of place and in place, and"
                        + " nccom-test times it once; `export csv` has those figures");
            }
            CollectiveSweep.bySweep(result.measurements().stream().filter(row -> row.status() != Status.SKIPPED))
                    .stream()
                    .filter(rows -> request.gpus()
                            .map(ranks -> rows.get(0).params().count(Param.RANKS) == ranks)
                            .orElse(true))
                    .filter(rows -> request.collective()
                            .map(name -> plain(name).equals(plain(rows.get(0).id())))
                            .orElse(true))
                    .map(this::printable)
                    .filter(rows -> !rows.isEmpty())
                    .forEach(rows -> table(result, rows));
        }
        if (text.isEmpty() && notes.contains(HALVED)) {
            throw new NothingToExport(
                    "no size has a figure both out of place and in place, as a table of nccl-tests needs;"
                            + " `export csv` has the figures");
        }
        if (text.isEmpty()) {
            throw new NothingToExport("no " + request.collective().orElse("collective") + " was measured"
                    + request.gpus().map(ranks -> " on " + ranks + " GPUs").orElse("")
                    + "; `gpudyno run --profile full --only collective` takes every sweep");
        }
        return new Export(text.toString(), List.copyOf(notes));
    }

    /** Takes all_reduce, AllReduce, all-reduce, all_reduce_perf and the id alike. */
    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("^collective\\.|_perf$|[^a-z]", "");
    }

    /** Parsers take both halves of a row for numbers, so a size that has only one is left out, of the average too. */
    private List<Measurement> printable(List<Measurement> rows) {
        Map<Params, List<Measurement>> sizes = bySize(rows);
        List<Measurement> kept = rows.stream()
                .filter(row -> !row.ok() || requireNonNull(sizes.get(size(row))).size() > 1)
                .toList();
        if (kept.size() < rows.size()) {
            notes.add(HALVED);
        }
        return kept;
    }

    private static Map<Params, List<Measurement>> bySize(List<Measurement> rows) {
        return Groups.of(rows.stream().filter(Measurement::ok), NcclTests::size);
    }

    private static Params size(Measurement row) {
        return row.params().without(Param.IN_PLACE);
    }

    private void table(Result result, List<Measurement> rows) {
        Measurement first = rows.get(0);
        String program = first.id().substring("collective.".length()) + "_perf";
        if (result.origin() == Origin.MOCK) {
            line("# MOCK: simulated, not measured");
            notes.add("MOCK: these tables come from a simulated result, and say nothing about real hardware.");
        }
        line("# Collective test starting: " + program);
        line("# Written by gpudyno from a result whose origin is "
                + result.origin().keyword());
        line("#");
        ranks(result, first);
        line("#" + " ".repeat(62) + "out-of-place" + " ".repeat(23) + "in-place");
        heading(List.of("size", "count", "type", "redop", "root"), List.of("time", "algbw", "busbw", "#wrong"));
        heading(List.of("(B)", "(elements)", "", "", ""), List.of("(us)", "(GB/s)", "(GB/s)", ""));
        bySize(rows).values().forEach(this::row);
        footer(rows);
        line("# Collective test concluded: " + program);
        line("");
    }

    /** An imported table may not have shown its ranks or their hosts, and none are made up. */
    private void ranks(Result result, Measurement first) {
        if (first.params().count(Param.NODES) == 0
                || first.devices().size() != first.params().count(Param.RANKS)) {
            return;
        }
        Map<Integer, Device> devices =
                result.devices().stream().collect(Collectors.toMap(Device::index, Function.identity()));
        line("# Using devices");
        for (int rank = 0; rank < first.devices().size(); rank++) {
            Device device = requireNonNull(devices.get(first.devices().get(rank)));
            String address = device.fromBoard(Device.Board::pciBusId)
                    .map(id -> id.replaceFirst("\\.\\d$", ""))
                    .orElse("unknown");
            line(String.format(
                    Locale.ROOT,
                    "#  Rank %2d Group  0 Pid      0 on %10s device %2d [%s] %s",
                    rank,
                    result.nodeName(device.node()).replaceAll("\\s", "_"),
                    device.localIndex(),
                    address,
                    requireNonNullElse(device.name(), "")));
        }
        line("#");
    }

    private void heading(List<String> labels, List<String> half) {
        line("#"
                + (LABELS.formatted(labels.toArray())
                                + HALF.formatted(half.toArray()).repeat(2))
                        .substring(1));
    }

    private void row(List<Measurement> halves) {
        Params params = halves.get(0).params();
        long bytes = params.count(Param.BYTES);
        String type = params.text(Param.DTYPE).orElse("float");
        long parts = CollectiveKind.ofId(halves.get(0).id())
                .map(kind -> kind.parts(params.count(Param.RANKS)))
                .orElse(
                        halves.get(0).id().matches(".*\\.(gather|scatter|alltoallv|hypercube)")
                                ? params.count(Param.RANKS)
                                : 1);
        String labels = LABELS.formatted(
                bytes,
                bytes / Math.max(1, parts) / NcclTypes.BYTES.getOrDefault(type, Float.BYTES),
                type,
                params.text(Param.OP).orElse("none"),
                params.text(Param.ROOT).orElse("-1"));
        line(labels
                + halves.stream()
                        .sorted(Comparator.comparing(half -> half.params().is(Param.IN_PLACE, true)))
                        .map(half -> half(half, bytes))
                        .collect(Collectors.joining()));
    }

    /** An imported figure may not have been checked. */
    private static String half(Measurement half, long bytes) {
        double seconds = requireNonNullElse(half.seconds(), 0.0);
        return HALF.formatted(
                decimals(seconds * 1e6, seconds < 0.01 ? 2 : 0),
                decimals(seconds == 0 ? 0 : bytes / seconds / 1e9, 2),
                decimals(half.figure(), 2),
                half.imported() ? "N/A" : "0");
    }

    /** A size whose output was wrong has no figure, so only the footer can tell of it. */
    private void footer(List<Measurement> rows) {
        long wrong =
                rows.stream().filter(row -> row.cause() == Cause.WRONG_OUTPUT).count();
        rows.stream()
                .filter(row -> !row.ok() && row.cause() != Cause.WRONG_OUTPUT)
                .findFirst()
                .ifPresent(failed -> line("# Test failure: " + failed.reason()));
        line("# Out of bounds values : " + wrong + (wrong == 0 ? " OK" : " FAILED"));
        rows.stream()
                .filter(Measurement::ok)
                .mapToDouble(Measurement::figure)
                .average()
                .ifPresent(mean -> line("# Avg bus bandwidth    : "
                        + Numbers.significant(mean, 6).toPlainString()));
        line("#");
    }

    private static String decimals(double value, int digits) {
        return String.format(Locale.ROOT, "%." + digits + "f", value);
    }

    /** A line break in a name must not begin a row. */
    private void line(String content) {
        text.append(content.replaceAll("\\p{Cntrl}", " ").stripTrailing()).append('\n');
    }
}
