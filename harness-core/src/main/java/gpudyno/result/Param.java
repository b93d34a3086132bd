package gpudyno.result;

import static gpudyno.result.Param.Role.DETAIL;
import static gpudyno.result.Param.Role.FOUND;
import static gpudyno.result.Param.Role.IDENTITY;
import static gpudyno.result.Param.Role.REPEAT;
import static gpudyno.result.Param.Role.SIZE;
import static gpudyno.result.Param.Role.SOURCE;
import static gpudyno.result.Param.Role.TUNED;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One row for each key of a measurement's params and details. Validation, grouping and publishing derive from it, and a
 * test holds the JSON Schema to it.
 *
 * @param <T> the type of its values
 * @param published for a text, a regular expression of the values that may be published
 */
@SuppressWarnings("UnusedTypeParameter") // Params uses it to check the values that it is given.
public record Param<T>(String key, Type type, Role role, String published) {
    private static final Map<String, Param<?>> BY_KEY = new LinkedHashMap<>();

    public static final Param<Long> BYTES = row("bytes", Type.AMOUNT, SIZE, "");
    public static final Param<Long> M = count("m", SIZE);
    public static final Param<Long> N = count("n", SIZE);
    public static final Param<Long> K = count("k", SIZE);
    public static final Param<Boolean> SWEEP = flag("sweep", IDENTITY);
    public static final Param<String> ENGINE = text("engine", IDENTITY, "kernel|copy");
    public static final Param<String> METHOD = text("method", IDENTITY, "copy|chase|host|device|copy-call");
    public static final Param<Boolean> PINNED = flag("pinned", IDENTITY);
    public static final Param<Boolean> CONCURRENT = flag("concurrent", IDENTITY);
    public static final Param<Boolean> CONTENDED = flag("contended", IDENTITY);
    public static final Param<String> DIRECTION = text("direction", IDENTITY, "push|pull");
    public static final Param<Boolean> PEER_REQUESTED = flag("peer_requested", IDENTITY);
    public static final Param<Boolean> PEER_ACCESS = flag("peer_access", FOUND);
    public static final Param<String> PHASE = text("phase", IDENTITY, "burst|sustained");
    public static final Param<Boolean> SPARSE = flag("sparse", IDENTITY);
    public static final Param<String> LIBRARY = text("library", TUNED, "cublaslt|cublas|neuronx-cc|nccom-test|model");
    public static final Param<String> DTYPE = text(
            "dtype",
            IDENTITY,
            "char|u?int(4|8|16|32|64)?|f8e4m3|f8e5m2|half|bfloat16|float|double|(fp|bf|tf)(4|8|16|32|64)");
    public static final Param<Long> RANKS = count("ranks", IDENTITY);
    public static final Param<Long> NODES = count("nodes", IDENTITY);
    public static final Param<Boolean> IN_PLACE = flag("in_place", IDENTITY);
    public static final Param<String> OP = text("op", IDENTITY, "sum|prod|min|max|avg|mulsum|none");
    public static final Param<Long> ROOT = count("root", IDENTITY);
    public static final Param<Long> ROUND = count("round", IDENTITY);
    public static final Param<Boolean> NEIGHBOURS = flag("neighbours", IDENTITY);
    public static final Param<Long> CORES = count("cores", IDENTITY);
    public static final Param<Long> CHIP_CORES = count("chip_cores", IDENTITY);
    public static final Param<Long> WORK = row("work", Type.AMOUNT, IDENTITY, "");
    public static final Param<Long> THREADS = count("threads", FOUND);
    public static final Param<Long> NUMA_NODE = count("numa_node", IDENTITY);
    public static final Param<String> CASE = text(
            "case",
            IDENTITY,
            "((host|device|all|one|to|local|multinode|bidirectional|memcpy|copy|read|write|latency|ce|sm|tma)_?){1,10}");
    public static final Param<Long> GROUPS = count("groups", IDENTITY);
    public static final Param<String> ADAPTER = text("adapter", IDENTITY, "mlx\\d_\\d{1,2}");
    public static final Param<String> VERB = text("verb", IDENTITY, "write|read|send|atomic");
    public static final Param<Boolean> BOTH_WAYS = flag("both_ways", IDENTITY);
    public static final Param<Long> RUN = count("run", REPEAT);
    public static final Param<Long> REPETITION = count("repeat", REPEAT);

    public static final Param<String> TIMER =
            text("timer", DETAIL, "(un)?gated-events|host-clock|jmh|nccom-test|model");
    public static final Param<String> VARIANT = text(
            "variant",
            DETAIL,
            "\\d{1,2} x 16 B per thread, \\d{1,4} threads(, evicting)?|model \\d"
                    + "|(cuBLASLt|GemmEx) (TN|NN)( fast-accumulation)?( heuristic \\d{1,2})?");
    public static final Param<String> FAILED_AT_ONCE = text("failed_at_once", DETAIL, "error|crash|hang");
    public static final Param<Long> VARIANTS_TRIED = count("variants_tried", DETAIL);
    public static final Param<Double> RUN_SECONDS = number("run_seconds");
    public static final Param<Double> RELATIVE_ERROR = number("relative_error");
    public static final Param<String> INSTRUCTION =
            text("instruction", DETAIL, "(wg)?mma(\\.sp)?\\.m\\d{1,2}n\\d{1,3}k\\d{1,3}");
    public static final Param<Double> OPS_PER_CLOCK_PER_SM = number("ops_per_clock_per_sm");
    public static final Param<Double> SM_CLOCK_MHZ = number("sm_clock_mhz");
    public static final Param<Long> SLOWEST_SM = count("slowest_sm", DETAIL);
    public static final Param<Double> SLOWEST_SM_SHARE = number("slowest_sm_share");
    public static final Param<Long> WRONG_SMS = count("wrong_sms", DETAIL);
    public static final Param<Long> CHECKED_SMS = count("checked_sms", DETAIL);
    public static final Param<Long> LAUNCHES = count("launches", DETAIL);
    public static final Param<Long> ALL_REDUCES = row("all_reduces", Type.AMOUNT, DETAIL, "");
    public static final Param<Long> SLOWEST_CORE = count("slowest_core", DETAIL);
    public static final Param<Double> SLOWEST_CORE_SHARE = number("slowest_core_share");
    public static final Param<Boolean> NEAR_CPUS = flag("near_cpus", DETAIL);
    public static final Param<Boolean> VERIFIED = flag("verified", DETAIL);
    public static final Param<String> CHECK = text("check", DETAIL, "random|all_ones|default");
    public static final Param<String> OPERATION =
            text("operation", DETAIL, "all_(reduce|gather)|reduce_scatter|alltoall|permute");
    public static final Param<String> TOOL =
            text("tool", DETAIL, "nccl-tests|nvbandwidth|p2pBandwidthLatencyTest|nccom-test|perftest|job log");
    public static final Param<Double> LINK_GBPS = number("link_gbps");
    public static final Param<String> KNOWN_FAILURES = text("known_failures", SOURCE, "");
    public static final Param<String> ADAPTERS = text("adapters", SOURCE, "");
    public static final Param<String> PEER_ADAPTERS = text("peer_adapters", SOURCE, "");
    public static final Param<String> FILE = text("file", SOURCE, "");
    public static final Param<Long> LINE = count("line", SOURCE);

    /** The values that a key may have. */
    public enum Type {
        /** A whole number of any size. */
        AMOUNT,
        /** A whole number that fits an int with room to spare. */
        COUNT,
        NUMBER,
        FLAG,
        TEXT
    }

    /** What a key says of its measurement. */
    public enum Role {
        /** Figures that differ in it are of different things. */
        IDENTITY,
        /** A run fits it to each device, unless it is the axis of a sweep. */
        SIZE,
        /** The machine decides it. It sets figures apart in a table, but they are still held against each other. */
        FOUND,
        /** The run chose the best of several. */
        TUNED,
        /** It only counts repetitions. */
        REPEAT,
        /** It stands in the details, and says how the figure was taken. */
        DETAIL,
        /** It stands in the details, says where the figure was read, and is never published. */
        SOURCE
    }

    public static Collection<Param<?>> all() {
        return Collections.unmodifiableCollection(BY_KEY.values());
    }

    public static Optional<Param<?>> find(String key) {
        return Optional.ofNullable(BY_KEY.get(key));
    }

    /** A key that is not in the table sets figures apart. */
    static Role roleOf(String key) {
        Param<?> param = BY_KEY.get(key);
        return param == null ? IDENTITY : param.role;
    }

    /** A key that is not in the table, such as one of a later version. */
    public static Param<Object> unlisted(String key) {
        return new Param<>(key, Type.TEXT, IDENTITY, "");
    }

    public boolean inDetails() {
        return role == DETAIL || role == SOURCE;
    }

    private static Param<Long> count(String key, Role role) {
        return row(key, Type.COUNT, role, "");
    }

    private static Param<Double> number(String key) {
        return row(key, Type.NUMBER, DETAIL, "");
    }

    private static Param<Boolean> flag(String key, Role role) {
        return row(key, Type.FLAG, role, "");
    }

    private static Param<String> text(String key, Role role, String published) {
        return row(key, Type.TEXT, role, published);
    }

    private static <T> Param<T> row(String key, Type type, Role role, String published) {
        Param<T> param = new Param<>(key, type, role, published);
        BY_KEY.put(key, param);
        return param;
    }
}
