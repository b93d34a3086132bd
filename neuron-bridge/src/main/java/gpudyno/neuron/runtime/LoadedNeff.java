package gpudyno.neuron.runtime;

import gpudyno.measure.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A NEFF on one logical core, with a tensor for each input and output, both in the order of their names. */
public final class LoadedNeff {
    private final List<Tensor> inputs = new ArrayList<>();
    private final List<Tensor> outputs = new ArrayList<>();
    private final long model;
    private final long inputSet;
    private final long outputSet;

    public LoadedNeff(byte[] neff, int core, Resources owner) {
        model = Nrt.load(neff, core);
        owner.onClose(() -> Nrt.unload(model));
        List<Port> ports = Stream.of(Nrt.ports(model))
                .sorted(Comparator.comparing(Port::name))
                .toList();
        Map<Port, Tensor> tensors = new LinkedHashMap<>();
        ports.forEach(port -> tensors.put(port, Tensor.allocate(core, port.bytes(), owner)));
        // Made after the tensors, which must outlive them.
        inputSet = set(owner);
        outputSet = set(owner);
        tensors.forEach((port, tensor) -> {
            Nrt.addToSet(port.input() ? inputSet : outputSet, port.name(), tensor.handle());
            (port.input() ? inputs : outputs).add(tensor);
        });
    }

    /** Runs all at once for at least so many executions and seconds, and returns each one's seconds per execution. */
    public static double[] time(List<LoadedNeff> all, long executions, double seconds) {
        return Nrt.timeExecutions(
                all.stream()
                        .flatMapToLong(one -> LongStream.of(one.model, one.inputSet, one.outputSet))
                        .toArray(),
                executions,
                seconds);
    }

    public List<Tensor> inputs() {
        return inputs;
    }

    public List<Tensor> outputs() {
        return outputs;
    }

    private static long set(Resources owner) {
        long set = Nrt.createSet();
        owner.onClose(() -> Nrt.destroySet(set));
        return set;
    }
}
