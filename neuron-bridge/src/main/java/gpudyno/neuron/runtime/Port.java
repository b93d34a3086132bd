package gpudyno.neuron.runtime;

/** An input or output of a loaded NEFF. The native library makes these. */
public record Port(String name, boolean input, long bytes) {}
