package gpudyno.result;

/** A PCI Express link. */
public record PcieLink(int generation, int width) {
    /** What one direction carries after line coding, before packet headers. */
    public double oneWayGbPerSecond() {
        double gigabitsPerLane = switch (generation) {
            case 1, 2 -> 2.5 * generation * 8 / 10;
            case 3, 4, 5 -> Math.pow(2, generation) * 128 / 130;
            default -> Math.pow(2, generation) * 242 / 256;
        };
        return gigabitsPerLane * width / 8;
    }

    @Override
    public String toString() {
        return "PCIe " + generation + " x" + width;
    }
}
