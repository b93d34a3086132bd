package gpudyno.check;

import gpudyno.catalog.HealthyRange;
import gpudyno.catalog.Peak;
import gpudyno.catalog.Quantity;
import gpudyno.probe.Formats;
import gpudyno.result.Device;
import gpudyno.result.Explanation;
import gpudyno.result.Family;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Metric;
import gpudyno.result.Telemetry;
import java.util.Optional;

/**
 * A GEMM's rate as its two factors, which tell a hot or capped GPU from a weak one.
 *
 * @param perClock the work per clock, as a share of the rated one
 */
record GemmClock(Measurement gemm, double clockMhz, double ratedMhz, double perClock) {
    /** Present where the run recorded the clock. */
    static Optional<GemmClock> of(MeasuredMachine machine, Measurement figure) {
        if (!figure.is(Family.GEMM)) {
            return Optional.empty();
        }
        Optional<Double> rated = machine.accelerator(figure)
                .flatMap(card -> card.value(Quantity.TENSOR_CLOCK).or(() -> card.value(Quantity.BOOST_CLOCK)))
                .or(() -> machine.result.deviceOf(figure).map(Device::chip).map(chip -> (double) chip.clockMhz()))
                .filter(mhz -> mhz > 0);
        Optional<Integer> clock = figure.telemetry().stream()
                .findFirst()
                .map(Telemetry::smClockMhz)
                .filter(mhz -> mhz > 0);
        return rated.flatMap(ratedMhz -> clock.flatMap(mhz -> machine.peaks
                .of(figure)
                .map(Peak::value)
                .map(peak -> new GemmClock(figure, mhz, ratedMhz, figure.figure() / peak * ratedMhz / mhz))));
    }

    /** Finds a GPU that is within its range only because it boosts. A burst's readings are mostly of its rests. */
    static void judge(MeasuredMachine machine, FindingCollector collector) {
        machine.ok(Family.GEMM)
                .filter(gemm -> gemm.params().sustained() && (gemm.is(Metric.GEMM_FP16) || gemm.is(Metric.GEMM_BF16)))
                .filter(gemm -> machine.accelerator(gemm).isPresent())
                .flatMap(gemm -> of(machine, gemm).stream())
                .forEach(clock -> machine.catalog
                        .range(HealthyRange.Kind.GEMM_PER_CLOCK, machine.accelerator(clock.gemm), Long.MAX_VALUE)
                        .map(range -> range.severityOf(clock.perClock))
                        .filter(severity -> severity != Finding.Severity.INFO)
                        .ifPresent(severity -> collector.addSlow(
                                severity.finding(
                                        "slow-gpu",
                                        Explanation.of("in " + clock.gemm.title() + ", the work per clock is low: "
                                                        + clock.inWords())
                                                .about(Formats.devices(clock.gemm.devices())),
                                        clock.gemm.devices()),
                                new LikelyCauses(machine).ofLowWorkPerClock(severity),
                                clock.gemm)));
    }

    double boost() {
        return Math.max(1, clockMhz / ratedMhz);
    }

    String inWords() {
        return "it ran at " + Math.round(clockMhz) + " MHz, " + Formats.percent(clockMhz / ratedMhz)
                + " of the rated clock"
                + (gemm.params().sustained()
                        ? ", with " + Formats.percent(perClock) + " of the rated work per clock"
                        : "");
    }
}
