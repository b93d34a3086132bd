package gpudyno.report;

import static java.util.Objects.requireNonNullElse;

import gpudyno.probe.Formats;
import gpudyno.result.Device;
import gpudyno.result.Groups;
import gpudyno.result.Link;
import gpudyno.result.Numbers;
import gpudyno.result.PcieLink;
import gpudyno.result.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The devices of each result, and how they are joined. */
record TopologyCharts(Overlay overlay) {
    /** Beyond this, lines between all pairs hide each other. */
    private static final int MOST_DRAWN = 16;

    Section section() {
        Table devices = new Table(
                "Devices",
                "LLLLRLLRRRR",
                List.of(
                        "Result",
                        "Devices",
                        "Name",
                        "Catalog",
                        "Memory",
                        "ECC",
                        "Host link",
                        "NVLinks",
                        "NUMA node",
                        "Power limit"));
        Table links = new Table("Links", "LLRL", List.of("Result", "Link", "Pairs", "Between"));
        List<Chart> charts = new ArrayList<>();
        for (OverlayLayer layer : overlay.layers()) {
            Result result = layer.result();
            Groups.of(result.devices().stream(), TopologyCharts::describe)
                    .forEach((facts, alike) -> devices.add(Stream.concat(
                                    Stream.of(
                                            overlay.own(layer, ""),
                                            layer.series()
                                                    .devices(alike.stream()
                                                            .map(Device::index)
                                                            .toList())),
                                    facts.stream())
                            .toArray(String[]::new)));
            Map<String, List<Link>> kinds = Groups.of(
                    result.links().stream()
                            .filter(link -> !name(link).isEmpty())
                            .sorted(Comparator.comparingInt((Link link) -> -nvlinks(link))
                                    .thenComparing(link -> link.devices().get(0))
                                    .thenComparing(link -> link.devices().get(1))),
                    TopologyCharts::name);
            if (result.devices().size() > MOST_DRAWN) {
                kinds.forEach((name, alike) -> links.add(
                        overlay.own(layer, ""),
                        name,
                        String.valueOf(alike.size()),
                        Formats.some(
                                alike.stream()
                                        .map(link -> layer.series().devices(link.devices()))
                                        .toList(),
                                "; ")));
            } else if (!kinds.isEmpty()) {
                charts.add(chart(layer, kinds));
            }
        }
        // A log may tell nothing of its devices but their model, which the top of the page has already.
        boolean described = overlay.layers().stream()
                .flatMap(layer -> layer.result().devices().stream())
                .anyMatch(device -> describe(device).stream().skip(2).anyMatch(fact -> !fact.isEmpty()));
        boolean joined = !charts.isEmpty() || !links.rows().isEmpty();
        return new Section(
                "topology",
                joined ? "Topology" : "Hardware",
                "",
                charts,
                described || joined ? List.of(devices, links, flaggedAddresses()) : List.of(flaggedAddresses()));
    }

    /** A provider knows a card by its place on the bus, since programs number the GPUs in different orders. */
    private Table flaggedAddresses() {
        Table table =
                new Table("Where the flagged devices are", "LLLL", List.of("Result", "Device", "Node", "Bus address"));
        for (OverlayLayer layer : overlay.layers()) {
            Result result = layer.result();
            layer.complaints()
                    .filter(finding -> finding.devices().size() <= 2)
                    .flatMap(finding -> finding.devices().stream())
                    .distinct()
                    .sorted()
                    .flatMap(index -> result.device(index).stream())
                    .forEach(device -> device.fromBoard(Device.Board::pciBusId)
                            .ifPresent(address -> table.add(
                                    overlay.own(layer, ""),
                                    layer.series().devices(List.of(device.index())),
                                    result.nodeNames().isEmpty() ? "" : result.nodeName(device.node()),
                                    address)));
        }
        return table;
    }

    private Chart chart(OverlayLayer layer, Map<String, List<Link>> kinds) {
        Result result = layer.result();
        Set<Set<Integer>> blamed = layer.complaints()
                .filter(finding ->
                        finding.devices().size() == 1 || finding.kind().equals("slow-link"))
                .map(finding -> Set.copyOf(finding.devices()))
                .collect(Collectors.toSet());
        List<Chart.Key> legend = new ArrayList<>();
        List<Plot.Wiring.Edge> edges = new ArrayList<>();
        kinds.forEach((name, links) -> {
            Link first = links.get(0);
            Chart.Key key =
                    new Chart.Key(name, nvlinks(first) > 0 ? Chart.Mark.LINE : Chart.Mark.DASHED, legend.size());
            legend.add(key);
            links.forEach(link -> edges.add(new Plot.Wiring.Edge(
                    link.devices(),
                    blamed.contains(Set.copyOf(link.devices())) ? Chart.Mark.THICK : key.mark(),
                    key.colour(),
                    nvlinks(link) > 0 && key.colour() == 0 && kinds.size() > 1 ? 3 : 1,
                    layer.series().devices(link.devices()) + ": " + name)));
        });
        List<Plot.Wiring.Vertex> vertices = result.devices().stream()
                .map(device -> new Plot.Wiring.Vertex(
                        device.index(),
                        blamed.contains(Set.of(device.index())),
                        layer.series().devices(List.of(device.index())) + ": " + device.model()))
                .toList();
        if (vertices.stream().anyMatch(Plot.Wiring.Vertex::flagged)) {
            legend.add(new Chart.Key("Device with a finding", Chart.Mark.FRAME));
        }
        if (edges.stream().anyMatch(edge -> edge.mark() == Chart.Mark.THICK)) {
            legend.add(new Chart.Key("Slow link", Chart.Mark.THICK));
        }
        Map<Integer, String> numbers = new TreeMap<>();
        result.devices().forEach(device -> numbers.put(device.index(), String.valueOf(device.index())));
        return new Chart(
                overlay.own(layer, "Routes between devices"),
                "A line is a route that the pair can use, directly or through switches.",
                layer.mockWarning(),
                new Plot.Wiring(vertices, edges),
                legend,
                Table.grid(
                        "Device",
                        numbers,
                        numbers,
                        (one, other) -> one.equals(other)
                                ? ""
                                : Link.between(result.links(), one, other)
                                        .map(TopologyCharts::name)
                                        .orElse("")));
    }

    private static int nvlinks(Link link) {
        return requireNonNullElse(link.nvlinks(), 0);
    }

    /** Empty if nothing is known of it. */
    private static String name(Link link) {
        String route = nvlinks(link) > 0
                ? nvlinks(link) + (nvlinks(link) == 1 ? " NVLink" : " NVLinks")
                : requireNonNullElse(link.path(), "");
        if (link.lacksPeerAccess()) {
            return route.isEmpty() ? "no peer access" : route + ", no peer access";
        }
        return route.isEmpty() && link.peerAccess() != null ? "peer access" : route;
    }

    private static List<String> describe(Device device) {
        Optional<Device.Memory> memory = Optional.ofNullable(device.memory());
        Optional<Device.Board> board = Optional.ofNullable(device.board());
        return Stream.of(
                        Optional.of(device.model()),
                        Optional.ofNullable(device.accelerator()),
                        memory.map(known -> Numbers.bytes(known.bytes())),
                        memory.map(Device.Memory::ecc).map(on -> on ? "on" : "off"),
                        device.superchip()
                                ? Optional.of("NVLink-C2C")
                                : Optional.ofNullable(device.pcieUnderLoad())
                                        .map(PcieLink::toString)
                                        .or(() ->
                                                board.map(Device.Board::pcieMax).map(most -> "up to " + most)),
                        board.map(Device.Board::nvlinks).map(String::valueOf),
                        board.map(Device.Board::numaNode).map(String::valueOf),
                        board.map(Device.Board::powerLimitWatts).map(watts -> watts + " W"))
                .map(fact -> fact.orElse(""))
                .toList();
    }
}
