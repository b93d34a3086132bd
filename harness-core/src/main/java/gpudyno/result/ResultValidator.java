package gpudyno.result;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a result from a file must keep to beyond its types, so that no rule, chart or export meets a number that nothing
 * could have measured. The records do not ask this themselves: a run must never lose its result to one odd reading.
 */
public final class ResultValidator {
    /** Products and ratios of a few such numbers stay finite and above zero. */
    private static final double LEAST = 1e-15;

    private static final double MOST = 1e15;
    private static final long MOST_COUNT = 1 << 24;

    /** Takes a place in the result and the problem there. */
    private final BiFunction<String, String, InputException> complaint;

    private String part = "";
    private int index;

    private ResultValidator(BiFunction<String, String, InputException> complaint) {
        this.complaint = complaint;
    }

    static Result checked(Result result, String source) {
        InputLimit.DEVICES.check(result.devices().size(), source);
        return checked(result, new ResultValidator((place, problem) -> ResultReader.damaged(source, place, problem)));
    }

    /** The same for a result that was made from these logs, so that nothing is imported that would not open again. */
    public static Result ofLogs(Result result, String files) {
        return checked(
                result,
                new ResultValidator((place, problem) ->
                        new InputException(files + " is damaged, or is no tool's output: " + problem)));
    }

    private static Result checked(Result result, ResultValidator rules) {
        rules.machine(result);
        rules.each("devices", result.devices(), rules::device);
        rules.each("links", result.links(), rules::link);
        rules.each("measurements", result.measurements(), rules::measurement);
        return result;
    }

    private <T> void each(String name, List<T> items, Consumer<T> rule) {
        part = name;
        for (index = 0; index < items.size(); index++) {
            rule.accept(items.get(index));
        }
    }

    private void machine(Result result) {
        require(
                result.errors().stream().map(ErrorCounts::device).distinct().count()
                        == result.errors().size(),
                "a device has two sets of error counters");
        ExpectedHardware stated = result.stated();
        require(stated.nodes() == null || stated.nodes() > 0, "the stated nodes must be 1 or more");
        require(
                stated.networkGbPerSecond() == null || stated.networkGbPerSecond() > 0,
                "the stated network rate must be above zero");
        require(stated.adapters() == null || stated.adapters() > 0, "the stated adapters must be 1 or more");
        amount("the stated network rate", stated.networkGbPerSecond());
        amount("the run's seconds", result.run() == null ? null : result.run().seconds());
    }

    private void device(Device device) {
        counts("an index or a node", device.index(), device.node(), device.localIndex());
        Device.Chip chip = device.chip();
        if (chip != null) {
            counts("a figure of its chip", chip.computeMajor(), chip.computeMinor(), chip.smCount(), chip.clockMhz());
            amount("its L2 size", (double) chip.l2Bytes());
        }
        Device.Memory memory = device.memory();
        if (memory != null) {
            counts("a figure of its memory", memory.clockMhz(), memory.busBits());
            amount("its memory size", (double) memory.bytes());
        }
        Device.Board board = device.board();
        if (board != null) {
            counts("a figure of its board", board.nvlinks(), board.powerLimitWatts(), board.defaultPowerLimitWatts());
            pcie(board.pcieMax());
            pcie(board.hostPath());
            require(
                    board.hostPath() == null
                            || Math.min(
                                            board.hostPath().generation(),
                                            board.hostPath().width())
                                    > 0,
                    "board.host_path needs a generation and a width above zero");
            require(board.nvlinkDomain() == null || !board.nvlinkDomain().isBlank(), "board.nvlink_domain is empty");
        }
        pcie(device.pcieUnderLoad());
        Device.Neuron neuron = device.neuron();
        if (neuron != null) {
            counts("its number of cores", neuron.physicalCores(), neuron.logicalCores());
            require(neuron.physicalCores() > 0 && neuron.logicalCores() > 0, "a Neuron chip needs its cores");
        }
    }

    private void pcie(@Nullable PcieLink link) {
        require(
                link == null || (link.generation() >= 0 && link.generation() < 32 && link.width() >= 0),
                "its PCIe link is none that exists");
    }

    private void link(Link link) {
        require(!link.devices().get(0).equals(link.devices().get(1)), "a link joins two different devices");
        counts("nvlinks", link.nvlinks());
    }

    private void measurement(Measurement one) {

        List<Integer> devices = one.devices();
        require(devices.size() < 2 || Set.copyOf(devices).size() == devices.size(), "it names a device twice");
        // Later versions may add ids, of which nothing is asked.
        if (one.ok() && one.metric() != Metric.UNKNOWN) {
            form(one, one.metric());
        }
        amount("a value", one.value());
        amount("a time", one.seconds());
        one.samples().forEach(sample -> amount("a sample", sample));
        Spread spread = one.spread();
        if (spread != null) {
            for (double point :
                    new double[] {spread.min(), spread.p25(), spread.median(), spread.p75(), spread.max()}) {
                amount("its spread", point);
            }
        }
        params(one.params());
        one.telemetry().forEach(this::sensors);
        timeline(one.timeline());
    }

    private void timeline(List<SoakSample> soakSamples) {
        double previous = 0;
        for (SoakSample soakSample : soakSamples) {
            amount("a soak sample's time", soakSample.seconds());
            amount("a soak sample's value", soakSample.value());
            require(soakSample.seconds() > previous, "its timeline does not run forwards");
            previous = soakSample.seconds();
            Optional.ofNullable(soakSample.telemetry()).ifPresent(this::sensors);
        }
    }

    private void sensors(Telemetry sensors) {
        counts("a sensor's reading", sensors.smClockMhz(), sensors.memoryClockMhz(), sensors.powerWatts());
        pcie(sensors.pcie().orElse(null));
        require(
                sensors.throttleReasons() == null || !sensors.throttleReasons().contains(null),
                "a throttle reason is missing");
    }

    private void form(Measurement one, Metric metric) {
        if (!metric.unit().symbol().equals(one.unit())) {
            throw refusal("it gives " + one.id() + " in " + one.unit() + ", but its unit is "
                    + metric.unit().symbol());
        }
        int devices = one.devices().size();
        if (metric.scope() == Metric.Scope.DEVICE
                ? devices != 1
                : metric.scope() == Metric.Scope.PAIR && devices != 2) {
            throw refusal(one.id() + " is measured "
                    + (metric.scope() == Metric.Scope.DEVICE ? "on one device" : "between two devices"));
        }
    }

    private void params(Params params) {
        params.forEach((key, value) -> {
            Param.Type type = Param.find(key)
                    .filter(param -> !param.inDetails())
                    .map(Param::type)
                    .orElse(Param.Type.TEXT);
            long most = type == Param.Type.COUNT ? MOST_COUNT : Long.MAX_VALUE;
            if ((type == Param.Type.COUNT || type == Param.Type.AMOUNT)
                    && !(value instanceof Long count && count >= 0 && count <= most)) {
                throw refusal("params." + key + " must be a count");
            }
            if (type == Param.Type.FLAG && !(value instanceof Boolean)) {
                throw refusal("params." + key + " must be true or false");
            }
        });
    }

    private void amount(String what, @Nullable Double amount) {
        if (amount != null && amount != 0 && !(amount >= LEAST && amount <= MOST)) {
            throw refusal(what + " is out of range: " + amount);
        }
    }

    private void counts(String what, @Nullable Integer... counts) {
        for (Integer count : counts) {
            if (count != null && (count < 0 || count > MOST_COUNT)) {
                throw refusal(what + " is out of range: " + count);
            }
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw refusal(otherwise);
        }
    }

    private InputException refusal(String problem) {
        return complaint.apply(part.isEmpty() ? "" : "/" + part + "/" + index, problem);
    }
}
