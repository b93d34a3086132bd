package gpudyno.importing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.probe.NccomSweep;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.InputException;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.Param;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.ResultValidator;
import gpudyno.result.Run;
import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Puts the runs of other tools together as the result of one machine. */
final class ResultBuilder {
    private final ExpectedHardware stated;
    private final Catalog catalog;
    private final MachineDevices machineDevices = new MachineDevices();
    private final List<Measurement> measurements = new ArrayList<>();
    private final Map<List<Integer>, Link> links = new LinkedHashMap<>();
    private final Map<String, String> software = new TreeMap<>();
    private final Map<String, String> environment = new TreeMap<>();

    private final Map<String, Double> gbpsByAdapter = new HashMap<>();

    /** A remark that many runs of a file share is kept once. */
    private final Map<List<Object>, Finding> findings = new LinkedHashMap<>();

    ResultBuilder(ExpectedHardware stated, Catalog catalog) {
        this.stated = stated;
        this.catalog = catalog;
    }

    Result of(List<ToolRun> runs, Optional<String> label) {
        Map<ToolRun, Map<Integer, Integer>> indices = new HashMap<>();
        NeuronMachine neuron = new NeuronMachine(runs, stated, catalog);
        runs.forEach(neuron::place);
        // Full listings go first, so that the result numbers its devices as they do.
        runs.stream()
                .sorted(Comparator.<ToolRun, ToolRun.Numbering>comparing(run -> run.numbering)
                        .thenComparing(run -> !run.listsAll))
                .forEach(run -> indices.put(run, machineDevices.enter(run, Math.max(1, statedNodes(run)))));
        List<Device> devices = neuron.described(machineDevices.devices(), indices);
        Map<Integer, GpuStatus> statuses = statuses(runs, indices);
        runs.stream()
                .flatMap(run -> run.ports.stream())
                .filter(port -> port.active() && port.gbps() > 0)
                .forEach(port -> gbpsByAdapter.merge(port.adapter(), port.gbps(), Math::min));
        neuron.missingChips().forEach(this::remember);
        int number = 0;
        for (ToolRun run : runs) {
            boolean measured = !run.measurements.isEmpty();
            add(run, requireNonNull(indices.get(run)), number);
            number += measured ? 1 : 0;
        }
        List<String> files = runs.stream().map(run -> run.file).distinct().toList();
        noteUnnamedHosts(runs, files);

        Result result = new Result(
                Result.SCHEMA_VERSION,
                runs.stream().anyMatch(run -> run.mock) ? Origin.MOCK : Origin.IMPORTED,
                label.orElse(
                        machineDevices.hosts().size() == 1
                                ? machineDevices.hosts().get(0)
                                : new File(files.get(0)).getName()),
                neuron.instance().map(Instance::type).orElse(null),
                new Run(
                        List.of(),
                        null,
                        null,
                        null,
                        machineDevices.complete()
                                ? List.of()
                                : devices.stream().map(Device::index).toList()),
                stated,
                null,
                software,
                environment,
                List.of(),
                devices,
                List.copyOf(links.values()),
                List.copyOf(findings.values()),
                statuses.entrySet().stream()
                        .flatMap(gpu -> gpu.getValue().errorCounts(gpu.getKey()).stream())
                        .toList(),
                List.of(),
                measurements);
        List<Device> described = Identification.of(result, stated, catalog).devices().stream()
                .map(device -> Optional.ofNullable(statuses.get(device.index()))
                        .map(status -> status.describe(device, ratedNvlinks(device)))
                        .orElse(device))
                .toList();
        return ResultValidator.ofLogs(result.withDevices(described), Formats.some(files, " or "));
    }

    private void noteUnnamedHosts(List<ToolRun> runs, List<String> files) {
        List<String> anonymous = runs.stream()
                .filter(run ->
                        run.gpus.values().stream().allMatch(gpu -> gpu.host().isEmpty()))
                .map(run -> run.file)
                .distinct()
                .toList();
        if (files.size() > 1 && !anonymous.isEmpty()) {
            remember(Finding.info(
                    "one-machine",
                    "taken to be of one machine, though no host is named in " + Formats.some(anonymous, ", ")));
        }
    }

    private static Map<Integer, GpuStatus> statuses(List<ToolRun> runs, Map<ToolRun, Map<Integer, Integer>> indices) {
        Map<Integer, GpuStatus> statuses = new TreeMap<>();
        Map<Integer, ToolRun> sources = new HashMap<>();
        for (ToolRun run : runs) {
            run.statuses.forEach((number, status) -> {
                int index = requireNonNull(requireNonNull(indices.get(run)).get(number));
                GpuStatus known = statuses.computeIfAbsent(index, unused -> new GpuStatus());
                ToolRun first = sources.computeIfAbsent(index, unused -> run);
                if (known.isOtherGpuThan(status)) {
                    throw MachineDevices.mixed(first, run, "their GPUs have different UUIDs");
                }
                known.add(status);
            });
        }
        return statuses;
    }

    private int ratedNvlinks(Device device) {
        return catalog.acceleratorOf(device)
                .map(card -> card.count(Quantity.NVLINK_LINKS))
                .orElse(0);
    }

    /** A rate of perftest gets the rate of its adapter's link. */
    private Measurement withLink(Measurement one) {
        return one.params()
                .text(Param.ADAPTER)
                .map(gbpsByAdapter::get)
                .map(gbps -> Measurement.of(
                        one.metric(),
                        one.devices(),
                        one.figure(),
                        null,
                        one.params(),
                        one.details().with(Param.LINK_GBPS, gbps)))
                .orElse(one);
    }

    /** The nodes of a collective that does not show them, from what the user stated; or 0. */
    private int statedNodes(ToolRun run) {
        if (run.tool.equals(NccomSweep.TOOL)) {
            return run.nodes > 0 ? run.nodes : requireNonNullElse(stated.nodes(), 0);
        }
        if (run.listsAll
                || run.measurements.isEmpty()
                || !run.measurements.get(0).is(Family.COLLECTIVE)
                || run.measurements.get(0).params().count(Param.NODES) > 0) {
            return 0;
        }
        int ranks = run.gpus.size();
        int perNode = Optional.ofNullable(stated.instance())
                .map(catalog::instance)
                .map(Instance::count)
                .orElse(Integer.MAX_VALUE);
        if (stated.nodes() != null && ranks > 0 && stated.nodes() > ranks) {
            throw new InputException(
                    "--nodes says " + stated.nodes() + ", but " + run.place() + " has only " + ranks + " ranks");
        }
        return requireNonNullElse(stated.nodes(), ranks > perNode ? (ranks + perNode - 1) / perNode : 0);
    }

    private void add(ToolRun run, Map<Integer, Integer> indices, int number) {
        int nodes = statedNodes(run);
        Long runNumber = (long) number;
        Map<List<Integer>, List<Integer>> renumbered = new HashMap<>();
        UnaryOperator<List<Integer>> renumber = devices -> renumbered.computeIfAbsent(
                devices, own -> List.copyOf(own.stream().map(indices::get).toList()));
        for (Measurement measurement : run.measurements) {
            Params params = measurement.params().with(Param.RUN, runNumber);
            measurements.add(withLink(measurement)
                    .with(renumber.apply(measurement.devices()), nodes > 0 ? params.with(Param.NODES, nodes) : params));
        }
        // The originals of a long log would double its memory.
        run.measurements.clear();
        for (Link link : run.links.values()) {
            List<Integer> pair =
                    renumber.apply(link.devices()).stream().sorted().toList();
            links.merge(
                    pair,
                    new Link(pair, link.peerAccess(), link.nvlinks(), link.path()),
                    (old, later) -> old.path() == null
                            ? new Link(pair, old.peerAccess(), later.nvlinks(), later.path())
                            : new Link(
                                    pair,
                                    old.peerAccess() == null ? later.peerAccess() : old.peerAccess(),
                                    old.nvlinks(),
                                    old.path()));
        }
        software.putAll(run.software);
        environment.putAll(run.environment);
        run.findings.forEach(this::remember);
    }

    private void remember(Finding finding) {
        findings.putIfAbsent(List.of(finding.message(), String.valueOf(finding.file())), finding);
    }
}
