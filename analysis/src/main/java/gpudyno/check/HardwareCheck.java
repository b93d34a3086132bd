package gpudyno.check;

import static java.util.Objects.requireNonNull;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Interconnect;
import gpudyno.catalog.Quantity;
import gpudyno.catalog.TypicalFigures;
import gpudyno.probe.Formats;
import gpudyno.result.Counter;
import gpudyno.result.Device;
import gpudyno.result.Diagnosis;
import gpudyno.result.ErrorCounts;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Groups;
import gpudyno.result.Link;
import gpudyno.result.Numbers;
import gpudyno.result.Origin;
import gpudyno.result.PcieLink;
import gpudyno.result.Result;
import gpudyno.result.Telemetry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Holds links and limits against the card's rating, whatever was measured: a crippled rental must not pass quietly. */
record HardwareCheck(MeasuredMachine machine, FindingCollector collector) {
    /** A power cap is normal under load; these are not. */
    static final Set<String> HARMFUL_THROTTLES =
            Set.of("thermal", "hardware-thermal", "hardware-slowdown", "power-brake");

    private static final Map<Counter, String> LOGGED_THROTTLES = Map.of(
            Counter.THERMAL_SLOWDOWN, "thermal",
            Counter.POWER_BRAKE, "power-brake",
            Counter.HARDWARE_SLOWDOWN, "hardware-slowdown");

    static Optional<Double> powerShare(Device device) {
        Device.Board board = device.board();
        return board == null || board.powerLimitWatts() == null || board.defaultPowerLimitWatts() == null
                ? Optional.empty()
                : Optional.of((double) board.powerLimitWatts() / board.defaultPowerLimitWatts());
    }

    void judge() {
        Map<Integer, List<ErrorCounts>> counters = Groups.of(machine.result.errors().stream(), ErrorCounts::device);
        Map<Integer, List<Telemetry>> readings = Groups.of(
                machine.result.measurements().stream().flatMap(measurement -> measurement.telemetry().stream()),
                Telemetry::device);
        forAlikeGpus(
                this::ofNarrowPcie,
                "narrow-pcie",
                device -> usualLink(device).isPresent() ? Optional.empty() : pcie(device));
        forAlikeGpus(any -> Finding.Severity.INFO, "usual-pcie", this::usualLink);
        forAlikeGpus(any -> Finding.Severity.INFO, "narrow-host-path", this::hostPath);
        forAlikeGpus(this::ofMissingNvlinks, "missing-nvlinks", this::nvlinks);
        forAlikeGpus(any -> Finding.Severity.WARN, "power-limit", this::powerLimit);
        forAlikeGpus(
                any -> Finding.Severity.WARN,
                "throttling",
                device -> throttling(
                        readings.getOrDefault(device.index(), List.of()),
                        counters.getOrDefault(device.index(), List.of())));
        forAlikeGpus(any -> Finding.Severity.INFO, "no-bridge", this::noBridge);
        peerAccess();
        missingGpus();
    }

    /** A container or a scheduler lends at most half of a node, or all of it. A count in between means a lost GPU. */
    private void missingGpus() {
        Result result = machine.result;
        if (result.origin() == Origin.IMPORTED || !result.listsAllDevices() || collector.fails("missing-gpu")) {
            return;
        }
        machine.instance()
                .ifPresent(type -> Groups.of(result.devices().stream(), Device::node)
                        .forEach((node, gpus) -> {
                            if (gpus.size() < type.count()
                                    && 2 * gpus.size() > type.count()
                                    && machine.whole(
                                            gpus.stream().map(Device::index).toList())) {
                                Finding missing = Finding.fail(
                                        "missing-gpu",
                                        Explanation.of(type.type() + " has " + type.count() + " x " + type.accelerator()
                                                        + ", but " + gpus.size() + " were found")
                                                .suspecting(
                                                        "a GPU that fell off the bus",
                                                        "a job that was given only these")
                                                .next(
                                                        "count them with `"
                                                                + machine.platform()
                                                                        .advice()
                                                                        .listingTool()
                                                                + "` on the host; if so few were meant, name them with --devices"));
                                collector.add(
                                        result.nodeNames().size() > 1
                                                ? missing.on(List.of(node), List.of())
                                                        .about(result.nodeName(node))
                                                : missing);
                            }
                        }));
    }

    private void forAlikeGpus(
            Function<Device, Finding.Severity> severity, String kind, Function<Device, Optional<Explanation>> problem) {
        Map<Explanation, List<Integer>> byProblem = new LinkedHashMap<>();
        machine.result.devices().stream()
                // A slice reports the links and limits of a card that it does not have to itself.
                .filter(device -> device.slice() == null || kind.equals("throttling"))
                .forEach(device -> problem.apply(device)
                        .ifPresent(text -> byProblem
                                .computeIfAbsent(text, unused -> new ArrayList<>())
                                .add(device.index())));
        byProblem.forEach((text, devices) -> collector.add(
                severity.apply(machine.result.device(devices.get(0)).orElseThrow())
                        .finding(kind, text.about(machine.title(devices)), devices)));
    }

    /** Present where the instance type gives every card a lesser link, and this one has all of that. */
    private Optional<Explanation> usualLink(Device device) {
        return slot(device)
                .filter(usual -> pcie(device).isPresent()
                        && machine.pcie(device)
                                .filter(link -> usual.narrower(link).equals(usual))
                                .isPresent())
                .map(usual -> Explanation.of(usual + " is normal on " + machine.stated.instance()
                        + ", which gives the card a lesser link than it has"));
    }

    /** The link that this card has on its instance type. */
    private Optional<PcieLink> slot(Device device) {
        return machine.instance()
                .filter(type -> type.accelerator().equals(device.accelerator()))
                .flatMap(type -> machine.catalog.machine(type).pcie());
    }

    /** A lesser slot may be meant so, unless the instance type, or another GPU of the same board, shows a better one. */
    private Finding.Severity ofNarrowPcie(Device device) {
        boolean onBoard = machine.accelerator(device.index())
                .filter(Accelerator::alwaysSwitched)
                .isPresent();
        boolean outdone = machine.pcie(device)
                .filter(link -> machine.result.devices().stream()
                        .filter(other -> other.node() == device.node())
                        .flatMap(other -> machine.pcie(other).stream())
                        .anyMatch(other -> other.oneWayGbPerSecond() > link.oneWayGbPerSecond()))
                .isPresent();
        boolean underItsLanes = slot(device)
                .flatMap(usual -> machine.pcie(device).filter(link -> link.width() < usual.width()))
                .isPresent();
        return underItsLanes || (onBoard && outdone) ? Finding.Severity.FAIL : Finding.Severity.WARN;
    }

    private Optional<Explanation> hostPath(Device device) {
        return device.fromBoard(Device.Board::hostPath)
                .filter(hop -> machine.pcie(device)
                        .filter(own -> !own.narrower(hop).equals(own))
                        .isPresent())
                .map(hop -> Explanation.of("the way to the CPU narrows to " + hop + ", so host copies get at most "
                        + Numbers.text(hop.oneWayGbPerSecond()) + " GB/s"));
    }

    /** Some of a card's three bridges may be left out, and a part of a mesh has no links to the GPUs that it lacks. */
    private Finding.Severity ofMissingNvlinks(Device device) {
        int up = linksUp(device).orElse(0);
        boolean byDesign = machine.accelerator(device.index())
                .map(card -> switch (card.interconnect()) {
                    case NVLINK_PAIRS ->
                        card.count(Quantity.NVLINK_LINKS) >= 12 && up % (card.count(Quantity.NVLINK_LINKS) / 3) == 0;
                    case NVLINK_MESH -> gpusOfMesh() < 8;
                    default -> !card.alwaysSwitched();
                })
                .orElse(true);
        return byDesign ? Finding.Severity.WARN : Finding.Severity.FAIL;
    }

    /** A log of one GPU with links that are up has left its peers out, and a whole board is the usual case. */
    private int gpusOfMesh() {
        int listed = machine.result.devices().size();
        return listed == 1 && machine.result.origin() == Origin.IMPORTED
                ? machine.instance().map(Instance::count).orElse(8)
                : listed;
    }

    private Diagnosis whyLinksAreDown(Device device) {
        boolean bridged = machine.accelerator(device.index())
                .filter(card -> card.interconnect() == Interconnect.NVLINK_PAIRS)
                .isPresent();
        if (ofMissingNvlinks(device) == Finding.Severity.WARN) {
            return new Diagnosis(
                    bridged ? "bridges that are not fitted" : "a board that was split among tenants",
                    "see `nvidia-smi nvlink -s`");
        }
        return bridged
                ? new Diagnosis("a bridge in partial contact", "have the bridge reseated")
                : new Diagnosis(
                        "failed links", "see `nvidia-smi nvlink -s`, and give that output to " + machine.operator());
    }

    private Optional<Explanation> pcie(Device device) {
        Optional<PcieLink> rated = machine.accelerator(device.index())
                .flatMap(Accelerator::pcie)
                .or(() -> device.fromBoard(Device.Board::pcieMax))
                .map(card -> card.narrower(PcieLink.FASTEST_ROOT_PORT));
        Optional<PcieLink> usual =
                machine.instance().flatMap(type -> machine.catalog.machine(type).pcie());
        return machine.pcie(device)
                .flatMap(link -> rated.filter(card -> link.oneWayGbPerSecond() < card.oneWayGbPerSecond())
                        .map(card -> Explanation.of("the host link is " + link
                                        + " and the card is rated for " + card
                                        + usual.filter(slot -> !slot.equals(card) && !slot.equals(link))
                                                .map(slot -> " (" + slot + " on " + machine.stated.instance() + ")")
                                                .orElse("")
                                        + ", so host copies get at most "
                                        + Numbers.text(link.oneWayGbPerSecond())
                                        + " of " + Numbers.text(card.oneWayGbPerSecond()) + " GB/s")
                                .with(
                                        ofNarrowPcie(device) == Finding.Severity.FAIL
                                                ? new Diagnosis(
                                                        "a badly seated card, or a faulty riser",
                                                        "have the card reseated")
                                                : new Diagnosis(
                                                        List.of("an older or narrower slot", "a badly seated card"),
                                                        "ask " + machine.operator()
                                                                + " whether the slot is meant to be so"))));
    }

    private Optional<Explanation> nvlinks(Device device) {
        Optional<Accelerator> card = machine.accelerator(device.index());
        int rated = card.map(known -> known.count(Quantity.NVLINK_LINKS))
                .orElseGet(() -> machine.result.devices().stream()
                        .flatMap(other -> linksUp(other).stream())
                        .max(Integer::compare)
                        .orElse(0));
        boolean optional = card.map(
                        known -> !known.alwaysSwitched() && known.interconnect() != Interconnect.NVLINK_MESH)
                .orElse(true);
        return linksUp(device)
                .filter(up -> up < rated
                        && (up > 0 || (!optional && machine.result.devices().size() > 1)))
                .map(up -> Explanation.of(up + " of " + rated + " NVLinks are up, which costs "
                                + Formats.percent(1 - (double) up / rated) + " of the bandwidth to other GPUs")
                        .with(whyLinksAreDown(device)));
    }

    private Optional<Explanation> noBridge(Device device) {
        boolean couldHaveOne = machine.result.devices().size() > 1
                && machine.accelerator(device.index())
                        .filter(card -> card.interconnect() == Interconnect.NVLINK_PAIRS)
                        .isPresent();
        return linksUp(device)
                .filter(up -> up == 0 && couldHaveOne)
                .map(none -> Explanation.of(
                        "the optional NVLink bridge is not in use, so traffic to other GPUs crosses PCIe"));
    }

    /** Without a count of its own, a GPU's links are shared out among its peers, or all reach each through a switch. */
    private Optional<Integer> linksUp(Device device) {
        return device.fromBoard(Device.Board::nvlinks).or(() -> {
            List<Integer> towardsPeers = machine.result.links().stream()
                    .filter(link -> link.devices().contains(device.index()))
                    .map(Link::nvlinks)
                    .filter(Objects::nonNull)
                    .toList();
            Optional<Accelerator> card = machine.accelerator(device.index());
            int sum = towardsPeers.stream().mapToInt(Integer::intValue).sum();
            boolean mesh = card.filter(known -> known.interconnect() == Interconnect.NVLINK_MESH)
                    .isPresent();
            if (towardsPeers.isEmpty() || (mesh && towardsPeers.size() < 7)) {
                return Optional.empty();
            }
            return Optional.of(
                    card.filter(known -> sum <= known.count(Quantity.NVLINK_LINKS))
                                    .isPresent()
                            ? sum
                            : Collections.max(towardsPeers));
        });
    }

    private Optional<Explanation> powerLimit(Device device) {
        return powerShare(device)
                .filter(share -> share < 1)
                .map(share -> Explanation.of("the power limit is "
                                + requireNonNull(device.board()).powerLimitWatts() + " W of a default "
                                + device.board().defaultPowerLimitWatts() + " W, which can cost sustained GEMM up to "
                                + Formats.percent(1 - share))
                        .next("ask for the default limit"));
    }

    private static Optional<Explanation> throttling(List<Telemetry> readings, List<ErrorCounts> counters) {
        Set<String> reasons = readings.stream()
                .flatMap(Telemetry::throttles)
                .filter(HARMFUL_THROTTLES::contains)
                .collect(Collectors.toCollection(TreeSet::new));
        counters.stream()
                .forEach(counts -> LOGGED_THROTTLES.forEach((state, reason) ->
                        counts.after(state).filter(holds -> holds > 0).ifPresent(any -> reasons.add(reason))));
        return reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(Explanation.of("clocks were lowered for " + String.join(" and ", reasons) + " throttling")
                        .suspecting("poor cooling", "a weak power supply")
                        .next("see `nvidia-smi -q -d TEMPERATURE,PERFORMANCE`"));
    }

    private void peerAccess() {
        Map<Finding.Severity, List<Link>> refused = machine.result.links().stream()
                .filter(Link::lacksPeerAccess)
                .collect(Collectors.groupingBy(this::severityOfNoAccess, TreeMap::new, Collectors.toList()));
        refused.forEach((severity, links) -> {
            List<Integer> devices = links.stream()
                    .flatMap(link -> link.devices().stream())
                    .distinct()
                    .sorted()
                    .toList();
            String observed = "no peer access for " + links.size() + (links.size() == 1 ? " pair" : " pairs") + " of "
                    + Formats.devices(devices) + ", so their copies go through the host";
            collector.add(severity.finding(
                    "no-p2p",
                    switch (severity) {
                        case FAIL ->
                            Explanation.of(observed + " and NVLink is unused")
                                    .suspecting(
                                            "a stopped fabric manager",
                                            "MIG mode",
                                            "a virtual machine that was given no NVLinks")
                                    .next("see `nvidia-smi topo -p2p r` and `systemctl status nvidia-fabricmanager`");
                        case WARN ->
                            Explanation.of(observed)
                                    .suspecting("a hypervisor or chipset that forbids it", "ACS or the IOMMU")
                                    .next(LikelyCauses.CHECK_ACS);
                        case INFO -> Explanation.of(observed + "; that is usual for this hardware");
                    },
                    devices));
        });
    }

    private Finding.Severity severityOfNoAccess(Link link) {
        if (!machine.whole(link.devices())) {
            return Finding.Severity.INFO;
        }
        if (machine.nvlinks(link.devices()).orElse(0) > 0) {
            return Finding.Severity.FAIL;
        }
        boolean usual = machine.accelerator(link.devices().get(0))
                .filter(card -> card.interconnect() == Interconnect.NVLINK_MESH
                        || machine.catalog
                                        .delivered(card, TypicalFigures.PCIE_PEER)
                                        .value()
                                == 0)
                .isPresent();
        return usual ? Finding.Severity.INFO : Finding.Severity.WARN;
    }
}
