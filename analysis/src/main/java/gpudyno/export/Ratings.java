package gpudyno.export;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Delivered;
import gpudyno.catalog.Interconnect;
import gpudyno.catalog.Machine;
import gpudyno.catalog.Quantity;
import gpudyno.result.PcieLink;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the catalog says about the GPUs of a config. */
record Ratings(Machine machine, int gpus, Catalog catalog) {
    Sourced memoryGib() {
        return machine.accelerator()
                .value(Quantity.MEMORY_REPORTED)
                .map(mib -> Sourced.datasheet(mib / 1024, "what such a device reports, in GiB"))
                .orElse(Sourced.datasheet(
                        machine.accelerator().count(Quantity.MEMORY_SIZE),
                        "the vendor's label; a device reports a few percent less"));
    }

    Optional<Sourced> memoryBandwidth() {
        return machine.accelerator().value(Quantity.MEMORY_BANDWIDTH).map(rate -> Sourced.datasheet(rate, "peak"));
    }

    Sourced tflops(Quantity type) {
        double peak = machine.accelerator().value(type).orElse(0.0);
        return Sourced.datasheet(peak, peak > 0 ? "dense peak" : "no such unit is rated");
    }

    /** One way, which is the best bus bandwidth that a ring can reach. */
    Optional<Sourced> linkBandwidth() {
        if (machine.accelerator().neuron()) {
            return machine.accelerator()
                    .value(Quantity.NEURONLINK_BANDWIDTH)
                    .map(rate -> Sourced.derived(
                            rate / 2, "half of a chip's NeuronLink figure, whose direction AWS does not state"));
        }
        if (nvlinks() == 0) {
            return hostBandwidth();
        }
        String bridge = machine.interconnect() == Interconnect.NVLINK_PAIRS ? ", if the optional bridge is fitted" : "";
        return machine.accelerator()
                .nvlinkGbPerSecond(nvlinks())
                .map(rate -> Sourced.derived(rate, nvlinks() + " NVLinks, one way" + bridge));
    }

    Optional<Sourced> hostBandwidth() {
        return machine.hostLinkGbPerSecond()
                .map(rate -> Sourced.derived(
                        rate, machine.pcie().map(PcieLink::toString).orElse("the host link") + ", one way"));
    }

    /** In microseconds. No datasheet has it. */
    Optional<Sourced> copyLatency() {
        Delivered.Entry entry = typical(staged() ? Delivered.STAGED_COPY_MICROS : Delivered.PEER_COPY_MICROS);
        return machine.accelerator().neuron()
                ? Optional.empty()
                : Optional.of(Sourced.derived(
                        entry.value(), "a typical small copy (" + catalog.source(entry.source()) + ")"));
    }

    /** The share of {@link #linkBandwidth} that such links typically deliver. */
    Optional<Double> linkShare() {
        Delivered kind = nvlinks() > 0 ? Delivered.NVLINK : staged() ? Delivered.STAGED : Delivered.PCIE_PEER;
        return machine.accelerator().neuron()
                ? Optional.empty()
                : Optional.of(typical(kind).value());
    }

    Delivered.Entry typical(Delivered figure) {
        return catalog.delivered(machine.accelerator(), figure);
    }

    private boolean staged() {
        return nvlinks() == 0 && typical(Delivered.PCIE_PEER).value() == 0;
    }

    private int nvlinks() {
        return machine.nvlinksAmong(IntStream.range(0, gpus).boxed().toList());
    }
}
