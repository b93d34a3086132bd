package gpudyno.mock;

import gpudyno.catalog.Catalog;
import gpudyno.catalog.Instance;
import gpudyno.catalog.Machine;
import gpudyno.measure.Backend;
import gpudyno.measure.Sampler;
import gpudyno.measure.SoakLog;
import gpudyno.probe.DeviceChoice;
import gpudyno.probe.Inventory;
import gpudyno.probe.Probe;
import gpudyno.probe.Selection;
import gpudyno.probe.Soak;
import gpudyno.result.ErrorCounts;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.InputException;
import gpudyno.result.Measurement;
import gpudyno.result.Result;
import java.util.List;
import java.util.Map;

/** A whole run on the mock in this process, without the command's worker. */
public final class MockRun {
    private MockRun() {}

    /** Refuses the faults that stop a worker, since here they would stop the caller. */
    public static Result of(
            Catalog catalog, String name, String label, Selection selection, long seed, List<String> faults) {
        Machine machine = catalog.machine(name);
        MockVendor vendor = MockVendor.of(machine);
        List<Fault> parsed = faults.stream().map(fault -> parse(fault, machine)).toList();
        Backend backend = vendor.open(new MockMachine(catalog, machine, parsed), DeviceChoice.ALL, seed, 0);
        Inventory inventory = backend.inventory();
        Sampler sampler = new Sampler(backend);
        List<Measurement> measurements = selection.probes(vendor.planner(), inventory, null).stream()
                .flatMap(probe ->
                        probe
                                .skipReason(inventory)
                                .map(probe::without)
                                .orElseGet(() -> measure(sampler, probe))
                                .stream())
                .toList();
        List<ErrorCounts> errors = inventory.devices().stream()
                .filter(gpu -> vendor.platform().monitored())
                .map(gpu -> new ErrorCounts(
                        gpu.index(),
                        backend.errors(gpu).counts(),
                        backend.errors(gpu).counts(),
                        List.of()))
                .toList();
        return new Result(
                        Result.SCHEMA_VERSION,
                        inventory.origin(),
                        label,
                        machine.instance().map(Instance::type).orElse(null),
                        null,
                        ExpectedHardware.NOTHING,
                        null,
                        inventory.software(),
                        Map.of(),
                        List.of(),
                        inventory.devices(),
                        inventory.links(),
                        List.of(),
                        errors,
                        List.of(),
                        measurements)
                .withLinksUnderLoad();
    }

    private static Fault parse(String text, Machine machine) {
        Fault fault = Fault.parse(text, machine.count());
        Fault.requireOf(fault, text, machine);
        if (fault instanceof Fault.Hang
                || fault instanceof Fault.Crash
                || fault instanceof Fault.SlowNode
                || fault instanceof Fault.SlowRail
                || fault instanceof Fault.Flap) {
            throw new InputException("cannot use the fault '" + text + "': it needs `gpudyno run --mock`");
        }
        return fault;
    }

    private static List<Measurement> measure(Sampler sampler, Probe probe) {
        if (!(probe instanceof Soak soak)) {
            return sampler.measure(probe);
        }
        SoakLog log = new SoakLog(soak);
        while (!log.ended()) {
            log.add(sampler.measure(soak));
        }
        return log.measurements();
    }
}
