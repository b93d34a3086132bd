package gpudyno.host;

import gpudyno.catalog.Instance;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A setting of NCCL that can cost bandwidth.
 *
 * @param values a pattern of those that do the harm
 */
public record HarmfulSetting(String variable, String values, Scope scope, String effect) {
    public static final String KIND = "harmful-variable";

    private static final String ON = "(?i)[1-9]\\d*|true";
    private static final String NO_P2P = "keeps NCCL off NVLink and direct PCIe copies";

    private static final List<HarmfulSetting> ALL = List.of(
            new HarmfulSetting("NCCL_P2P_DISABLE", ON, Scope.WITHIN_NODES, NO_P2P),
            new HarmfulSetting("NCCL_P2P_LEVEL", "(?i)0|LOC", Scope.WITHIN_NODES, NO_P2P),
            new HarmfulSetting(
                    "NCCL_SHM_DISABLE",
                    ON,
                    Scope.WITHIN_NODES,
                    "sends a node's own traffic over the network where there is no peer access"),
            new HarmfulSetting("NCCL_NVLS_ENABLE", "0", Scope.WITHIN_NODES, "turns off reduction in the switch"),
            new HarmfulSetting("NCCL_ALGO", ".+", Scope.ANY, "overrides NCCL's choice of algorithm for every size"),
            new HarmfulSetting(
                    "NCCL_PROTO", "(?i)LL", Scope.ANY, "allows only the protocol that carries half the bandwidth"),
            new HarmfulSetting("NCCL_MAX_NCHANNELS", "[1-4]", Scope.ANY, "leaves too few channels to fill a fast link"),
            new HarmfulSetting("NCCL_IB_DISABLE", ON, Scope.ACROSS_NODES, "keeps NCCL off InfiniBand and RoCE"),
            new HarmfulSetting("NCCL_NET", "(?i)Socket", Scope.ACROSS_NODES, "forces TCP sockets"),
            new HarmfulSetting(
                    "NCCL_SOCKET_IFNAME",
                    "=?lo",
                    Scope.ACROSS_NODES,
                    "leaves NCCL only the loopback, which no other node can reach"),
            new HarmfulSetting(
                    "NCCL_NET_PLUGIN",
                    "(?i)none",
                    Scope.ACROSS_NODES,
                    "keeps NCCL from loading a cloud's plugin for its fabric"),
            new HarmfulSetting("NCCL_NET_GDR_LEVEL", "(?i)0|LOC", Scope.ACROSS_NODES, "turns off GPUDirect RDMA"));

    /** The traffic that a setting affects. */
    public enum Scope {
        WITHIN_NODES,
        ACROSS_NODES,
        ANY
    }

    public boolean applies(boolean acrossNodes, boolean withinNodes) {
        return (acrossNodes && scope != Scope.WITHIN_NODES) || (withinNodes && scope != Scope.ACROSS_NODES);
    }

    /**
     * Present if the variable does harm on this machine. What is unknown of the machine counts for no harm, since clouds
     * prescribe several of these for some shapes.
     *
     * @param switched whether an NVSwitch is known to join its GPUs
     */
    public static Optional<HarmfulSetting> of(
            String variable,
            Map<String, String> environment,
            Optional<Instance> instance,
            boolean switched,
            boolean efaFound) {
        boolean onEfa =
                efaFound || instance.map(Instance::efa).isPresent() || "efa".equals(environment.get("FI_PROVIDER"));
        boolean onTcpx = instance.filter(type -> type.type().matches("a3-(high|mega)gpu-8g"))
                        .isPresent()
                || environment.keySet().stream().anyMatch(name -> name.matches("NCCL_(FASTRAK|GPUDIRECTTCPX)_.*"));
        boolean harms = switch (variable) {
            // EFA does not go through NCCL's own InfiniBand code, and InfiniBand and RoCE need no plugin.
            case "NCCL_IB_DISABLE" -> !onEfa;
            case "NCCL_NET_PLUGIN" ->
                onEfa
                        || onTcpx
                        || instance.filter(type -> type.cloud().equals("gcp")).isPresent();
            // Over PCIe a tree can beat NCCL's choice, and Google's TCPX plugins need the choice narrowed.
            case "NCCL_ALGO" -> switched && !onTcpx;
            case "NCCL_NVLS_ENABLE" -> !onTcpx;
            case "NCCL_SHM_DISABLE" -> !switched;
            default -> true;
        };
        return ALL.stream()
                .filter(setting -> harms
                        && setting.variable.equals(variable)
                        && environment.getOrDefault(variable, "").matches(setting.values))
                .findFirst();
    }
}
