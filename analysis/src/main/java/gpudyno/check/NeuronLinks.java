package gpudyno.check;

import gpudyno.catalog.Quantity;
import gpudyno.probe.CoreSweep;
import gpudyno.probe.Wording;
import gpudyno.result.Device;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Judges the links of Neuron chips by each other, and reports their collectives, for which no range is known. */
record NeuronLinks(Node node, Notes notes) {
    /** Wide, because how far healthy links differ has not been published. */
    private static final double SLOW = 0.85;

    private static final double FAILING = 0.6;

    void judge() {
        missingLinks();
        List<Measurement> pairs =
                node.ok("collective").filter(CoreSweep::ofLink).toList();
        pairs.stream()
                .collect(Collectors.groupingBy(
                        pair -> Siblings.likeness(node, pair), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(this::compare);
        List<Measurement> bests = Sweep.in(node.result).stream()
                .map(Sweep::best)
                .filter(best -> CoreSweep.gave(best) && !CoreSweep.ofLink(best))
                .toList();
        bests.forEach(best -> notes.add(Finding.info(
                        "not-judged",
                        Wording.title(best) + " reaches " + Notes.number(best.figure()) + " GB/s and is not judged: "
                                + (best.devices().size() == 1
                                        ? "its ranks are on one chip, so it never touched NeuronLink"
                                        : "no healthy range is published, and AWS does not say whether its NeuronLink"
                                                + " figures count one direction or both"))
                .at(best)));
        if (!bests.isEmpty()) {
            notes.remark("no healthy range is known for Neuron collectives");
        }
    }

    private void compare(List<Measurement> alike) {
        double reference = Siblings.reference(alike);
        for (Measurement pair : alike) {
            double share = pair.figure() / reference;
            if (share < SLOW) {
                notes.addSlow(
                        (share < FAILING ? Finding.Severity.FAIL : Finding.Severity.WARN)
                                .finding(
                                        "slow-link",
                                        Wording.devices(pair.devices()) + " exchange " + Notes.number(pair.figure())
                                                + " GB/s on each core, " + Wording.percent(share) + " of the "
                                                + Notes.number(reference) + " that other neighbours reach",
                                        pair.devices()),
                        Notes.cause("a degraded NeuronLink", Causes.MOVE_INSTANCE),
                        pair);
            }
        }
    }

    /** A chip that lists none may only have been read without root, or be alone. */
    private void missingLinks() {
        for (Device chip : node.result.devices()) {
            int listed = chip.neuron() == null ? 0 : chip.neuron().neighbours().size();
            int rated = node.accelerator(chip.index())
                    .map(known -> known.count(Quantity.NEURONLINK_LINKS))
                    .orElse(0);
            if (listed > 0 && listed < rated && node.instance().isPresent()) {
                notes.add(Finding.warn(
                        "missing-neuronlinks",
                        Notes.explained(
                                "chip " + chip.index() + " has links to " + listed + " chips, where " + rated
                                        + " are usual",
                                "a failed NeuronLink",
                                "see `neuron-ls --topology`, and give that output to AWS"),
                        chip.index()));
            }
        }
    }
}
