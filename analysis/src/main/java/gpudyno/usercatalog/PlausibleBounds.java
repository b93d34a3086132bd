package gpudyno.usercatalog;

import gpudyno.catalog.Figure;
import gpudyno.catalog.Quantity;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What each quantity of a datasheet can be. The bounds catch a wrong unit, and leave room for future chips. */
final class PlausibleBounds {
    private static final List<String> WIRINGS =
            List.of("none", "bridge-pair", "bridge-2-or-4", "mesh", "switch", "system-dependent");
    private static final Set<Double> LANES = Set.of(1.0, 2.0, 4.0, 8.0, 16.0);
    private static final int NEWEST_PCIE = 7;

    private PlausibleBounds() {}

    static Figure figure(Quantity quantity, LocatedJson value, String source) {
        String text = switch (quantity) {
            case DRIVER_NAME -> value.text();
            case PCI_DEVICE_ID -> value.text("\\p{XDigit}{4}", "four hexadecimal digits, such as \"26B5\"");
            case COMPUTE_CAPABILITY ->
                value.text("([7-9]|[1-9]\\d)\\.\\d", "7.0 or more with its point, such as \"8.9\"");
            case NVLINK_SCOPE -> value.oneOf("wiring", WIRINGS, Function.identity());
            default -> null;
        };
        return new Figure(quantity, text == null ? number(quantity, value) : null, text, null, List.of(source));
    }

    static int pcieGeneration(LocatedJson value) {
        return value.count(1, NEWEST_PCIE);
    }

    static int lanes(LocatedJson value) {
        return (int) value.number(LANES::contains, "1, 2, 4, 8 or 16 lanes");
    }

    private static double number(Quantity quantity, LocatedJson value) {
        return switch (quantity) {
            case SM_COUNT, NEURON_CORES -> value.count(1, 2000);
            case BOOST_CLOCK, TENSOR_CLOCK -> between(100, 10_000, quantity, value);
            case MEMORY_SIZE -> between(1, 2048, quantity, value);
            case MEMORY_REPORTED -> between(1024, 2_097_152, quantity, value);
            case MEMORY_BANDWIDTH, MEMORY_PIN_RATE, DMA_BANDWIDTH -> between(30, 100_000, quantity, value);
            case FP32, FP16 -> between(1, 500_000, quantity, value);
            case TDP -> between(5, 10_000, quantity, value);
            case SPARSITY_FACTOR -> value.count(1, 4);
            case PCIE_GENERATION -> pcieGeneration(value);
            case PCIE_WIDTH -> none(value) ? 0 : lanes(value);
            case NVLINK_GENERATION, NVLINK_LINKS, NEURONLINK_GENERATION, NEURONLINK_LINKS -> value.count(0, 144);
            case NVLINK_BANDWIDTH, C2C_BANDWIDTH, NEURONLINK_BANDWIDTH ->
                none(value) ? 0 : between(10, 100_000, quantity, value);
            default -> between(0, 500_000, quantity, value);
        };
    }

    private static boolean none(LocatedJson value) {
        return value.number(any -> true, "") == 0;
    }

    private static double between(int least, int most, Quantity quantity, LocatedJson value) {
        return value.number(number -> number >= least && number <= most, least + " to " + most + " " + quantity.unit());
    }
}
