package gpudyno.audit.judge;

import static java.util.Objects.requireNonNull;

import gpudyno.audit.claim.Claim;
import gpudyno.audit.claim.Qualifier;
import gpudyno.audit.claim.Topic;
import gpudyno.catalog.Accelerator;
import gpudyno.catalog.ConflictingFigure;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.catalog.Quantity;
import gpudyno.probe.GemmType;
import gpudyno.probe.Platform;
import gpudyno.result.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A figure that the catalog has for one topic of one machine: per chip, dense, and both ways for a link.
 *
 * @param sources none for one that follows from others
 */
record CatalogFigure(
        Machine machine,
        Topic topic,
        double value,
        Role role,
        List<String> sources,
        Optional<ConflictingFigure> dispute) {

    /** GPUs without tensor cores for a type, or figures that leave them out, run it at these multiples of FP32. */
    private static final List<Integer> PLAIN_CORE_MULTIPLES = List.of(1, 2, 4);

    enum Role {
        RATING,
        /** Another thing that goes by the same name, such as FP64 on tensor cores. */
        SIBLING,
        DISPUTED
    }

    /** The rating first; none if the catalog has no figure. */
    static List<CatalogFigure> of(Machine machine, Topic topic, Claim claim) {
        List<CatalogFigure> all = new ArrayList<>();
        if (topic.ofInstance()) {
            machine.instance().ifPresent(type -> ofInstance(machine, type, topic, all));
            return all;
        }
        Accelerator chip = machine.accelerator();
        Quantity quantity = quantity(topic, chip);
        chip.figures().stream()
                .filter(figure -> figure.quantity() == quantity)
                .forEach(figure -> all.add(new CatalogFigure(
                        machine,
                        topic,
                        requireNonNull(figure.value()),
                        Role.RATING,
                        figure.sources(),
                        Optional.empty())));
        if (!all.isEmpty()) {
            siblings(chip, topic, claim)
                    .filter(value -> value > 0)
                    .forEach(value -> all.add(all.get(0).sibling(value)));
            chip.disputes().stream()
                    .filter(dispute -> dispute.quantity() == quantity
                            || (dispute.quantity() == Quantity.BF16
                                    && topic == Topic.FP16
                                    && chip.tflops(GemmType.BF16).equals(chip.tflops(GemmType.FP16))))
                    .forEach(dispute -> all.add(new CatalogFigure(
                            machine, topic, dispute.value(), Role.DISPUTED, dispute.sources(), Optional.of(dispute))));
        }
        return all;
    }

    static Quantity quantity(Topic topic, Accelerator chip) {
        return topic == Topic.LINK ? chip.linkQuantity() : Quantity.valueOf(topic.name());
    }

    boolean acceptable() {
        return dispute.map(known -> known.standing() == ConflictingFigure.Validity.DEFENSIBLE)
                .orElse(true);
    }

    boolean verified() {
        return !sources.contains("unverified");
    }

    Accelerator chip() {
        return machine.accelerator();
    }

    private CatalogFigure sibling(double other) {
        return new CatalogFigure(machine, topic, other, Role.SIBLING, sources, Optional.empty());
    }

    private static void ofInstance(Machine machine, Instance type, Topic topic, List<CatalogFigure> all) {
        Instance.Efa efa = type.efa();
        if (topic == Topic.ADAPTERS && !type.cloud().equals("aws")) {
            return;
        }
        double value = topic == Topic.COUNT
                ? type.count()
                : topic == Topic.NETWORK ? type.networkGbPerSecond() : efa == null ? 0 : efa.adapters();
        CatalogFigure rating = new CatalogFigure(machine, topic, value, Role.RATING, type.sources(), Optional.empty());
        all.add(rating);
        if (topic == Topic.NETWORK && type.advertisedGbps() != null) {
            all.add(rating.sibling(type.advertisedGbps() / Byte.SIZE));
        }
        if (topic == Topic.ADAPTERS && efa != null && efa.splitAdapters() != null) {
            all.add(rating.sibling(efa.splitAdapters()));
        }
    }

    private static Stream<Double> siblings(Accelerator chip, Topic topic, Claim claim) {
        Stream<Double> plainCores = claim.qualifiers().contains(Qualifier.TENSOR)
                        || claim.qualifiers().contains(Qualifier.DENSE)
                        || chip.platform() != Platform.CUDA
                ? Stream.of()
                : PLAIN_CORE_MULTIPLES.stream()
                        .filter(multiple -> multiple > 1 || Set.of(86, 89, 120).contains(chip.capability()))
                        .filter(multiple ->
                                multiple == 1 || !Set.of(86, 89, 120).contains(chip.capability()))
                        .map(multiple -> multiple * chip.value(Quantity.FP32).orElse(0.0));
        return switch (topic) {
            case FP64 -> chip.value(Quantity.FP64_TENSOR).stream();
            case FP16 -> Stream.concat(chip.value(Quantity.FP16_ACC16).stream(), plainCores);
            case BF16 -> chip.count(Quantity.BF16) > 0 ? plainCores : Stream.of();
            case FP8 -> chip.value(Quantity.FP8_ACC16).stream();
            case INT8 ->
                chip.count(Quantity.INT8) > 0
                        ? Stream.of()
                        : Stream.of(4 * chip.value(Quantity.FP32).orElse(0.0));
            case MEMORY_BANDWIDTH -> chip.value(Quantity.MEMORY_PIN_RATE).stream();
            // A label is neither GB nor GiB, so what a device reports is right in both.
            case MEMORY_SIZE ->
                Stream.concat(
                        Stream.of(
                                chip.count(Quantity.MEMORY_SIZE) * 1e9 / Numbers.GIB,
                                chip.count(Quantity.MEMORY_SIZE) * 15.0 / 16),
                        chip.value(Quantity.MEMORY_REPORTED).stream()
                                .flatMap(mib -> Stream.of(mib / 1024, mib * Numbers.MIB / 1e9)));
            // AWS prints these as GB/s and as GiB/s. A config's GPUs may also talk over PCIe.
            case LINK ->
                chip.platform() != Platform.CUDA
                        ? chip.value(chip.linkQuantity()).stream()
                                .flatMap(rate -> Stream.of(rate * Numbers.GIB / 1e9, rate * 1e9 / Numbers.GIB))
                        : chip.hostLinkGbPerSecond().stream()
                                .filter(any -> claim.reading().ofConfig())
                                .map(oneWay -> 2 * oneWay);
            default -> Stream.of();
        };
    }
}
