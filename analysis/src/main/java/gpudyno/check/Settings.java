package gpudyno.check;

import static java.util.Objects.requireNonNullElse;

import gpudyno.probe.LaunchCost;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds software settings and hosts that slow a healthy GPU. */
record Settings(Node node, Notes notes) {
    /** Published logs show 1.4 to 2.7 us for one call into the driver. */
    private static final double SLOW_CALL_MICROSECONDS = 10;

    private static final String ON = "(?i)[1-9]\\d*|true";

    private record Harm(String variable, String values, boolean onlyAcrossNodes, String effect) {}

    private static final List<Harm> HARMS = List.of(
            new Harm("NCCL_P2P_DISABLE", ON, false, "keeps NCCL off NVLink and direct PCIe copies"),
            new Harm("NCCL_P2P_LEVEL", "(?i)0|LOC", false, "keeps NCCL off NVLink and direct PCIe copies"),
            new Harm(
                    "NCCL_SHM_DISABLE",
                    ON,
                    false,
                    "sends a node's own traffic over the network where there is no peer access"),
            new Harm("NCCL_NVLS_ENABLE", "0", false, "turns off reduction in the switch"),
            new Harm("NCCL_ALGO", ".+", false, "overrides NCCL's choice of algorithm for every size"),
            new Harm("NCCL_PROTO", "(?i)LL", false, "allows only the protocol that carries half the bandwidth"),
            new Harm("NCCL_MAX_NCHANNELS", "[1-4]", false, "leaves too few channels to fill a fast link"),
            new Harm("NCCL_IB_DISABLE", ON, true, "keeps NCCL off InfiniBand and RoCE"),
            new Harm("NCCL_NET", "(?i)Socket", true, "forces TCP sockets"),
            new Harm("NCCL_NET_GDR_LEVEL", "(?i)0|LOC", true, "turns off GPUDirect RDMA"));

    void judge() {
        boolean acrossNodes =
                node.result.measurements().stream().anyMatch(one -> one.params().count("nodes") > 1)
                        || requireNonNullElse(node.stated.nodes(), 1) > 1;
        harmfulVariables(acrossNodes)
                .forEach((setting, effect) -> notes.add(Finding.warn(
                        "harmful-variable",
                        Notes.explained(
                                setting + " " + effect, "", "unset it, unless it works around a known fault"))));
        if (acrossNodes && usesSockets()) {
            notes.add(Finding.warn(
                    "sockets",
                    Notes.explained(
                            "NCCL used TCP sockets between nodes",
                            "a missing or disabled plugin for the fabric, or a container without its devices",
                            "read the NET/ lines that NCCL_DEBUG=INFO prints")));
        }
        List<Measurement> slow = node.ok("launch")
                .filter(call ->
                        !call.params().is("method", LaunchCost.Method.DEVICE) && call.figure() > SLOW_CALL_MICROSECONDS)
                .toList();
        if (!slow.isEmpty()) {
            notes.add(Finding.warn(
                            "slow-host",
                            Notes.explained(
                                    "a call into the driver takes the host "
                                            + Notes.span(slow.stream().mapToDouble(Measurement::figure))
                                            + " us, where 1.5 to 3 is usual",
                                    "a slow or throttled host CPU, a CPU quota, or a sandbox that traps driver calls",
                                    "check the CPU governor and the container's CPU limit; small kernels and small collectives will suffer"))
                    .at(slow.get(0)));
        }
    }

    boolean usesSockets() {
        return node.result.software().getOrDefault("nccl_network", "").equalsIgnoreCase("Socket");
    }

    /** The effect of each harmful setting, by its text. */
    Map<String, String> harmfulVariables(boolean acrossNodes) {
        Map<String, String> found = new TreeMap<>();
        for (Harm harm : HARMS) {
            String value = node.result.environment().getOrDefault(harm.variable, "");
            if (value.matches(harm.values) && (acrossNodes || !harm.onlyAcrossNodes)) {
                found.put(harm.variable + "=" + value, harm.effect);
            }
        }
        return found;
    }
}
