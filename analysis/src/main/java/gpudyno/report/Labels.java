package gpudyno.report;

import gpudyno.catalog.Peak;
import gpudyno.probe.Unit;
import gpudyno.result.Numbers;

/** The words on charts' titles, axes and rules. */
final class Labels {
    private Labels() {}

    static String family(String family) {
        return switch (family) {
            case "memory" -> "Device memory";
            case "host" -> "Host link";
            case "p2p" -> "Peer to peer";
            case "gemm" -> "GEMM";
            case "collective" -> "Collectives";
            case "cpu" -> "Host memory";
            case "launch" -> "Launch cost";
            default -> family;
        };
    }

    static String axis(String unit) {
        return Unit.lowerIsBetter(unit) ? unit + ", lower is better" : unit;
    }

    static String peak(Peak peak) {
        return (peak.derived() ? "~" : "") + Numbers.text(peak.value());
    }
}
