package gpudyno.runner.cluster;

import static java.util.Objects.requireNonNull;

import gpudyno.preflight.NodeDifferences;
import gpudyno.probe.Formats;
import gpudyno.result.Device;
import gpudyno.result.ErrorCounts;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.PortCounts;
import gpudyno.result.Result;
import gpudyno.result.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The nodes and devices of a job, numbered in the order of their processes' ranks. */
final class JobTopology {
    private final List<String> nodeNames = new ArrayList<>();
    private final List<Result> nodes = new ArrayList<>();
    private final List<Device> devices = new ArrayList<>();
    private final List<CollectiveCoordinator.Slot> slots = new ArrayList<>();
    private final Map<Member, Integer> nodeOfMember = new LinkedHashMap<>();
    private final List<Link> links = new ArrayList<>();
    private final Map<Finding, List<Finding>> findings = new LinkedHashMap<>();

    /** A process, with what it says of its machine. */
    record Entry(Member member, String node, int localRank, Result result) {}

    /** A local rank that comes again under the same name begins another node: containers may share a host name. */
    JobTopology(List<Entry> entries) {
        Map<List<Object>, Integer> seen = new HashMap<>();
        Map<List<Object>, List<Entry>> byNode = new LinkedHashMap<>();
        for (Entry entry : entries) {
            int turn = seen.merge(List.of(entry.node, entry.localRank), 1, Integer::sum);
            byNode.computeIfAbsent(List.of(entry.node, turn), unused -> new ArrayList<>())
                    .add(entry);
        }
        for (List<Entry> node : byNode.values()) {
            String name = node.get(0).node;
            nodeNames.add(nodeNames.contains(name) ? name + "-" + nodeNames.size() : name);
            nodes.add(node.get(0).result);
            node.forEach(entry -> enter(entry, nodeNames.size() - 1));
        }
    }

    List<Device> devices() {
        return List.copyOf(devices);
    }

    CollectiveCoordinator.Slot slot(int device) {
        return slots.get(device);
    }

    List<Integer> nodesOf(Member member) {
        return Stream.ofNullable(nodeOfMember.get(member)).toList();
    }

    /** The processes that described their machines, with the numbers of their nodes. */
    Map<Member, Integer> members() {
        return Collections.unmodifiableMap(nodeOfMember);
    }

    List<String> nodeNames() {
        return Collections.unmodifiableList(nodeNames);
    }

    /** Lists a node of which only the name is known, and returns its number. */
    int addAbsent(String name) {
        nodeNames.add(name);
        return nodeNames.size() - 1;
    }

    /** Asks all processes at once. Of one that does not answer, every count is unknown. */
    Result withCounters(Result result, Function<Member, CompletableFuture<ControlMessage.Errors>> ask) {
        Map<Member, CompletableFuture<ControlMessage.Errors>> replies = new HashMap<>();
        slots.forEach(slot -> replies.computeIfAbsent(slot.member(), ask));
        List<ErrorCounts> errors = new ArrayList<>();
        Map<Integer, List<PortCounts>> ports = new TreeMap<>();
        for (Device device : devices) {
            CollectiveCoordinator.Slot slot = slots.get(device.index());
            ControlMessage.Errors reply =
                    requireNonNull(replies.get(slot.member())).join();
            errors.add(reply.counts().stream()
                    .filter(counts -> counts.device() == slot.index())
                    .map(counts -> counts.of(device.index()))
                    .findFirst()
                    .orElse(new ErrorCounts(device.index(), Map.of(), Map.of(), null)));
            // The processes of a node all read the same ports.
            if (!reply.ports().isEmpty()) {
                ports.computeIfAbsent(
                        device.node(),
                        node -> reply.ports().stream()
                                .map(port -> port.onNode(node))
                                .toList());
            }
        }
        return result.withErrors(errors)
                .withPorts(ports.values().stream().flatMap(List::stream).toList());
    }

    /** Two processes with one GPU, which NCCL would refuse. Where each sees only its own, only UUIDs can tell. */
    Optional<Finding> sharedGpu() {
        Map<List<Object>, Member> owners = new HashMap<>();
        for (Device device : devices) {
            Member member = slots.get(device.index()).member();
            Object identity = Optional.ofNullable(device.board())
                    .<Object>map(Device.Board::uuid)
                    .orElse(device.localIndex());
            Member other = owners.putIfAbsent(List.of(device.node(), identity), member);
            if (other != null) {
                return Optional.of(Finding.fail(
                                "shared-gpu",
                                Explanation.of(other.name() + " and " + member.name() + " have the same GPU")
                                        .next("start at most one process for each"))
                        .on(List.of(device.node()), List.of()));
            }
        }
        return Optional.empty();
    }

    /** A finding that several nodes share is reported once. */
    List<Finding> findings() {
        Stream<Finding> merged = findings.values().stream().map(alike -> {
            List<Integer> where = alike.stream()
                    .flatMap(one -> one.nodes().stream())
                    .distinct()
                    .toList();
            String names = where.size() == nodeNames.size() && where.size() > 1
                    ? "every node"
                    : Formats.some(where.stream().map(nodeNames::get).toList(), ", ");
            return alike.get(0)
                    .about(names)
                    .on(
                            where,
                            alike.stream()
                                    .flatMap(one -> one.devices().stream())
                                    .toList());
        });
        return Stream.concat(merged, differences().stream()).toList();
    }

    List<Finding> differences() {
        return NodeDifferences.among(nodes, nodeNames);
    }

    /** The host, software and variables are those of rank 0; {@link #findings} name the nodes that differ. */
    Result result(
            Optional<String> label,
            ExpectedHardware stated,
            Run run,
            List<Finding> allFindings,
            List<Measurement> measurements) {
        Result first = nodes.get(0);
        return new Result(
                Result.SCHEMA_VERSION,
                nodes.stream().anyMatch(node -> node.origin() == Origin.MOCK) ? Origin.MOCK : first.origin(),
                label.orElse(first.label() + (nodes.size() > 1 ? "-x" + nodes.size() : "")),
                first.instance(),
                run,
                stated,
                first.host(),
                first.software(),
                first.environment(),
                nodeNames,
                devices,
                links,
                allFindings,
                List.of(),
                List.of(),
                measurements);
    }

    private void enter(Entry entry, int node) {
        nodeOfMember.put(entry.member, node);
        Map<Integer, Integer> indices = new HashMap<>();
        for (Device device : entry.result.devices()) {
            indices.put(device.index(), devices.size());
            slots.add(new CollectiveCoordinator.Slot(entry.member, device.index()));
            devices.add(device.placed(devices.size(), node));
        }
        UnaryOperator<List<Integer>> renumber = own ->
                own.stream().filter(indices::containsKey).map(indices::get).toList();
        entry.result
                .links()
                .forEach(link -> links.add(
                        new Link(renumber.apply(link.devices()), link.peerAccess(), link.nvlinks(), link.path())));
        entry.result
                .findings()
                .forEach(finding -> findings.computeIfAbsent(finding, unused -> new ArrayList<>())
                        .add(finding.on(List.of(node), renumber.apply(finding.devices()))));
    }
}
