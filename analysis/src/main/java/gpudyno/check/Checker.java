package gpudyno.check;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Identification;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.Finding;
import gpudyno.result.Measurement;
import gpudyno.result.Origin;
import gpudyno.result.Result;
import gpudyno.result.SourcedResult;
import gpudyno.verdict.Verdict;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the rules on a result, which gives its {@link Analysis}. */
public final class Checker {
    private static final List<BiConsumer<MeasuredMachine, FindingCollector>> RULES = List.of(
            (machine, collector) -> new StatusCheck(machine, collector).judge(),
            (machine, collector) -> new JobFailureCheck(machine, collector).judge(),
            (machine, collector) -> new ErrorCounterCheck(machine, collector).judge(),
            (machine, collector) -> new PortCheck(machine, collector).judge(),
            (machine, collector) -> new VbiosCheck(machine, collector).judge(),
            (machine, collector) -> new SoakCheck(machine, collector).judge(),
            (machine, collector) -> new UnprovenMethodCheck(machine, collector).judge(),
            (machine, collector) -> new HardwareCheck(machine, collector).judge(),
            (machine, collector) -> new GpuPairCheck(machine, collector).judge(),
            (machine, collector) -> new TensorCheck(machine, collector).judge(),
            (machine, collector) -> new SiblingCheck(machine, collector).judge(),
            (machine, collector) -> new RangeCheck(machine, collector).judge(),
            (machine, collector) -> new CollectiveCheck(machine, collector).judge(),
            (machine, collector) -> new TransportCheck(machine, collector).judge(),
            (machine, collector) -> new PerftestCheck(machine, collector).judge(),
            (machine, collector) -> new StatusLogCheck(machine, collector).judge(),
            (machine, collector) -> new RailCheck(machine, collector).judge(),
            (machine, collector) -> new NeuronCheck(machine, collector).judge(),
            (machine, collector) -> new SettingsCheck(machine, collector).judge());

    /**
     * What a rule from outside this package, such as a baseline, makes of a result.
     *
     * @param compared the figures that it judged; without any, the result cannot pass
     * @param remarks for the verdict's line
     */
    public record Outcome(List<Finding> findings, List<Measurement> compared, List<String> remarks) {}

    private Checker() {}

    public static Verdict check(List<SourcedResult> inputs, ExpectedHardware stated, boolean strict, Catalog catalog) {
        return Analysis.verdict(
                inputs.stream().map(input -> analyse(input, stated, catalog)).toList(), strict);
    }

    /** One result, leniently. */
    public static Verdict check(Result result, ExpectedHardware stated, Catalog catalog) {
        return analyse(new SourcedResult(result), stated, catalog).verdict(false);
    }

    public static Analysis analyse(SourcedResult input, ExpectedHardware stated, Catalog catalog) {
        return analyse(input, stated, catalog, List.of());
    }

    public static Analysis analyse(
            SourcedResult input, ExpectedHardware given, Catalog catalog, List<Function<Result, Outcome>> moreRules) {
        Result result = input.result();
        FindingCollector collector = new FindingCollector();
        if (result.origin() == Origin.MOCK) {
            collector.add(Finding.info("mock", "MOCK: these figures are simulated, not measured"));
            collector.remark("MOCK figures");
        }
        // An instance type that was only found, and not stated, says nothing about how many of its GPUs were lent.
        Identification identified =
                Identification.of(result, given.equals(ExpectedHardware.NOTHING) ? result.stated() : given, catalog);
        Stream.concat(result.findings().stream(), identified.findings().stream())
                .distinct()
                .forEach(collector::add);
        MeasuredMachine machine =
                new MeasuredMachine(result.withDevices(identified.devices()), given.orElse(result), catalog);
        RULES.forEach(rule -> rule.accept(machine, collector));
        moreRules.forEach(rule -> collector.add(rule.apply(machine.result)));
        new UnprovenKernelCheck(machine, collector).judge();
        new CoverageCheck(machine, collector).judge();
        new CommonCauses(machine, collector).merge();
        collector.rewrite(new RepeatedFindings(machine.result)::merged);
        return new Analysis(machine, collector, input.file());
    }
}
