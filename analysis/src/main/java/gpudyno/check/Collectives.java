package gpudyno.check;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.HealthyRange;
import gpudyno.catalog.HealthyRange.Kind;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Interconnect;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Wording;
import gpudyno.result.Finding;
import gpudyno.result.Link;
import gpudyno.result.Measurement;
import gpudyno.result.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges each sweep of a collective by its best bus bandwidth. */
record Collectives(Node node, Notes notes) {
    private static final Set<String> RINGS =
            Set.of("collective.all_reduce", "collective.all_gather", "collective.reduce_scatter");

    void judge() {
        node.ok("collective")
                .collect(Collectors.groupingBy(
                        row -> List.of(
                                row.id(),
                                row.params().count("run"),
                                row.params().count("ranks")),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(rows -> judge(Sweep.of(rows), rows));
    }

    private void judge(Sweep sweep, List<Measurement> rows) {
        Measurement best = sweep.best();
        long ranks = best.params().count("ranks");
        long nodes = nodes(best);
        if (sweep.collapses()) {
            notes.add(Finding.Severity.WARN
                    .finding(
                            "collapse",
                            Notes.explained(
                                    Wording.title(best) + " falls from " + Notes.number(best.figure()) + " GB/s to "
                                            + Notes.number(sweep.lastRate()) + " at "
                                            + Numbers.bytes(sweep.largestBytes()),
                                    "lost packets and retries, or another job on the same links",
                                    "read the adapters' error counters, and run it again"),
                            List.of())
                    .at(best));
        }
        if (ranks == 1) {
            unjudged(
                    best,
                    "one rank sends nothing, so its bus bandwidth is 0 by definition",
                    "run it on two GPUs or more");
        } else if (ranks == 0 || best.id().equals("collective.unknown")) {
            unjudged(best, "the log leaves the collective or its ranks open", "keep the tool's banner and device list");
        } else if (nodes == 0) {
            unjudged(best, "the log does not show how many nodes took part", "give --nodes");
        } else {
            (nodes > 1 ? acrossNodes(sweep) : withinNode(sweep)).ifPresent(ladder -> climb(sweep, rows, ladder, nodes));
        }
    }

    private long nodes(Measurement row) {
        long ranks = row.params().count("ranks");
        long needed = node.instance()
                .filter(type -> ranks > type.count())
                .map(type -> (ranks + type.count() - 1) / type.count())
                .orElse(0L);
        return row.params().count("nodes") > 0
                ? row.params().count("nodes")
                : Optional.ofNullable(node.stated.nodes())
                        .map(Integer::longValue)
                        .orElse(needed);
    }

    /** Never against NVLink: between nodes the network sets the limit. */
    private Optional<Ladder> acrossNodes(Sweep sweep) {
        Measurement best = sweep.best();
        Optional<Double> rate = Optional.ofNullable(node.stated.networkGbPerSecond())
                .or(() -> node.instance().map(Instance::networkGbPerSecond));
        if (rate.isEmpty()) {
            unjudged(
                    best,
                    "across nodes the network sets the limit, and its rate is not known",
                    "give --network or --instance");
        }
        return rate.map(oneWay -> new Ladder(
                "one node's network carries " + Numbers.text(oneWay * Byte.SIZE) + " Gbit/s, which is "
                        + Numbers.text(oneWay) + " GB/s one way",
                oneWay,
                RINGS.contains(best.id())
                        ? node.catalog.range(Kind.NETWORK, Optional.empty(), sweep.largestBytes())
                        : Optional.empty(),
                "healthy fabrics"));
    }

    private Optional<Ladder> withinNode(Sweep sweep) {
        Measurement best = sweep.best();
        Optional<Accelerator> card = node.accelerator(best);
        if (card.isEmpty()) {
            unjudged(best, "the GPU is unnamed or not in the catalog", Notes.NAME_THE_GPU);
            return Optional.empty();
        }
        int ranks = (int) best.params().count("ranks");
        int links = nvlinksInUse(card.get(), best, ranks);
        if (links == 0) {
            String wiring = card.get().interconnect() == Interconnect.NVLINK_PAIRS
                    ? "bridges join only pairs, and this ring crosses "
                    : "the ring crosses ";
            return card.get()
                    .hostLinkGbPerSecond()
                    .map(oneWay ->
                            new Ladder(Ladder.bothWays(wiring + "PCIe, whose ", oneWay), oneWay, Optional.empty(), ""));
        }
        double oneWay = card.get().nvlinkGbPerSecond(links).orElseThrow();
        Optional<HealthyRange> inSwitch = node.catalog
                .range(Kind.IN_SWITCH, card, sweep.largestBytes())
                .filter(range -> best.id().equals("collective.all_reduce")
                        && ranks > 2
                        && range.severityOf(best.figure() / oneWay) == Finding.Severity.INFO);
        Kind kind = !RINGS.contains(best.id()) ? Kind.OTHER_COLLECTIVE : ranks == 2 ? Kind.RING_OF_TWO : Kind.RING;
        return Optional.of(new Ladder(
                Ladder.bothWays("", oneWay) + (inSwitch.isPresent() ? "; reducing in the switch can beat that" : ""),
                oneWay,
                inSwitch.or(() -> node.catalog.range(kind, card, sweep.largestBytes())),
                ranks + " healthy " + card.get().id() + " in this collective"));
    }

    /** The NVLinks that each GPU of the ring can use; 0 if some hop is over PCIe. */
    private int nvlinksInUse(Accelerator card, Measurement best, int ranks) {
        int all = card.count(Quantity.NVLINK_LINKS);
        Optional<Integer> seen = ranks == 2 && best.devices().size() == 2
                ? node.link(best.devices()).map(Link::nvlinks)
                : Optional.empty();
        return switch (card.interconnect()) {
            case NVSWITCH -> seen.filter(links -> links > 0).orElse(all);
            case NVLINK_MESH -> seen.orElse(ranks == 8 ? all : 0);
            case NVLINK_PAIRS ->
                ranks == 2 && best.figure() > card.hostLinkGbPerSecond().orElseThrow() ? all : seen.orElse(0);
            case NONE, PCIE, NEURONLINK -> 0;
        };
    }

    private void climb(Sweep sweep, List<Measurement> rows, Ladder ladder, long nodes) {
        Measurement best = sweep.best();
        Finding.Severity severity = ladder.severityOf(best.figure());
        boolean tooShort = !sweep.levelledOff();
        String yours = Notes.number(best.figure()) + " (" + Wording.percent(best.figure() / ladder.peak()) + ")"
                + (tooShort ? ", still rising at " + Numbers.bytes(sweep.largestBytes()) : "");
        if (nodes > 1 && best.figure() > ladder.peak()) {
            notes.add(ladder.finding(
                            Wording.title(best),
                            yours,
                            "not judged, since reducing inside each node lifts bus bandwidth above the network's rate",
                            best.devices())
                    .at(best));
            notes.remark("judge a network by all_gather");
        } else if (ladder.range().isEmpty() || (tooShort && severity != Finding.Severity.INFO)) {
            notes.add(ladder.finding(Wording.title(best), yours, "not judged", best.devices())
                    .at(best));
            if (tooShort) {
                notes.remark("a sweep ends before its plateau: run it up to 8 GiB with -e 8G");
            }
        } else {
            // With only some of a node's GPUs, a job may reach only some of its adapters.
            boolean partOfNodes = nodes > 1
                    && node.instance()
                            .map(type -> best.params().count("ranks") < nodes * type.count())
                            .orElse(false);
            Finding.Severity outcome =
                    partOfNodes && severity == Finding.Severity.FAIL ? Finding.Severity.WARN : severity;
            notes.add(ladder.finding(Wording.title(best), yours, ladder.verdict(outcome), best.devices())
                    .at(best));
            notes.judged(rows.stream().filter(best::equals).toList());
            if (outcome != Finding.Severity.INFO) {
                String observed = Wording.title(best) + " reaches " + Notes.number(best.figure()) + " GB/s, where "
                        + ladder.healthy() + ".";
                notes.add(outcome.finding(
                                "slow-collective",
                                observed + cause(best, nodes),
                                nodes > 1 ? List.of() : best.devices())
                        .at(best));
            }
        }
    }

    private String cause(Measurement best, long nodes) {
        Settings settings = new Settings(node, notes);
        if (nodes > 1 && settings.usesSockets()) {
            return Notes.cause(
                    "the fall-back to TCP sockets that the log shows", "install or enable the fabric's NCCL plugin");
        }
        if (!settings.harmfulVariables(nodes > 1).isEmpty()) {
            return Notes.cause(
                    String.join(" and ", settings.harmfulVariables(nodes > 1).keySet()), "unset it, and run again");
        }
        if (nodes > 1) {
            return Notes.cause(
                    "a fall-back to TCP sockets, unused adapters, or no GPUDirect RDMA",
                    "run with NCCL_DEBUG=INFO, and read its 'Using network' and 'via NET' lines");
        }
        return notes.blames("slow-link", best.devices())
                ? Notes.cause("the slow link between these GPUs, which copies show too", "see `nvidia-smi nvlink -s`")
                : Notes.cause(
                        "missing NVLinks, or an NCCL_P2P_* or NCCL_SHM_* variable",
                        "see `nvidia-smi nvlink -s` and `env | grep NCCL`, and add a P2P matrix from `gpudyno run`");
    }

    private void unjudged(Measurement best, String why, String remedy) {
        notes.add(Finding.info(
                        "not-judged",
                        Wording.title(best) + " reaches " + Notes.number(best.figure()) + " GB/s and is not judged: "
                                + why + "; " + remedy)
                .at(best));
        notes.remark(remedy);
    }
}
