package gpudyno.result;

import java.util.List;
import java.util.Locale;

/** What the driver knows of a GPU's faults. Each is a whole number, and zero is healthy. */
public enum Counter {
    RECOVERY_ACTION("recovery action", "none", "reset", "reboot", "drain P2P", "drain and reset"),
    INFOROM_CORRUPT("corrupt InfoROM", "no", "yes"),
    ECC_CORRECTED("corrected ECC errors"),
    ECC_UNCORRECTABLE("uncorrectable ECC errors"),
    SRAM_UNCORRECTABLE("uncorrectable SRAM errors"),
    SRAM_THRESHOLD_EXCEEDED("too many SRAM errors", "no", "yes"),
    REMAPPED_ROWS("remapped rows"),
    REMAPPED_ROWS_CORRECTABLE("rows remapped for correctable errors"),
    REMAP_PENDING("pending remap", "no", "yes"),
    REMAP_FAILED("failed remap", "no", "yes"),
    RETIRED_PAGES("retired pages"),
    RETIREMENT_PENDING("pending retirement", "no", "yes"),
    PCIE_REPLAYS("PCIe replays"),
    /** Only stored results have this sum of replays, recoveries and bad packets. */
    NVLINK_ERRORS("NVLink errors"),
    NVLINKS_LOST("NVLinks that went down"),
    NVLINK_REPLAYS("NVLink replays"),
    NVLINK_RECOVERIES("NVLink recoveries"),
    NVLINK_CRC_ERRORS("NVLink CRC errors"),
    NVLINK_PACKET_ERRORS("NVLink packet errors"),
    NVLINK_SYMBOL_ERRORS("NVLink symbol errors"),
    NVLINK_EFFECTIVE_BER("NVLink effective bit error rate"),
    NVLINK_SYMBOL_BER("NVLink symbol bit error rate"),
    FABRIC_STATE("NVLink fabric", "joined", "not started", "in progress", "failed"),
    FABRIC_DEGRADED("degraded fabric bandwidth", "no", "yes"),
    FABRIC_ROUTE_RECOVERY("fabric route in recovery", "no", "yes"),
    FABRIC_ROUTE_UNHEALTHY("unhealthy fabric route", "no", "yes"),
    FABRIC_TIMEOUT_RECOVERY("fabric recovery from an access time-out", "no", "yes"),
    /** Only the logs of other tools have these. A run keeps the throttling with each measurement. */
    FABRIC_UNHEALTHY("unhealthy fabric", "no", "yes"),
    THERMAL_SLOWDOWN("thermal slowdown", "no", "yes"),
    POWER_BRAKE("power brake", "no", "yes"),
    HARDWARE_SLOWDOWN("hardware slowdown", "no", "yes");

    /** A bit error rate is kept as the errors in this many bits, rounded up. */
    public static final double BER_BITS = 1e15;

    /** Values of {@link #RECOVERY_ACTION}. */
    public static final long RESET = 1;

    public static final long REBOOT = 2;
    public static final long DRAIN_P2P = 3;
    public static final long DRAIN_AND_RESET = 4;

    /** Values of {@link #FABRIC_STATE}. */
    public static final long FABRIC_NOT_STARTED = 1;

    public static final long FABRIC_IN_PROGRESS = 2;
    public static final long FABRIC_FAILED = 3;

    private final String key = name().toLowerCase(Locale.ROOT);
    private final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> states;

    Counter(String title, String... states) {
        this.title = title;
        this.states = List.of(states);
    }

    /** Its name in a result. */
    public String key() {
        return key;
    }

    public String title() {
        return title;
    }

    /** Whether it adds up events, so that its rise means something. The others are states and rates. */
    public boolean accumulates() {
        return states.isEmpty() && !isBitErrorRate();
    }

    public boolean isBitErrorRate() {
        return this == NVLINK_EFFECTIVE_BER || this == NVLINK_SYMBOL_BER;
    }

    public String inWords(long value) {
        if (isBitErrorRate() && value > 0) {
            return String.format(Locale.ROOT, "%.1e", value / BER_BITS);
        }
        return value < states.size() ? states.get((int) value) : String.valueOf(value);
    }
}
