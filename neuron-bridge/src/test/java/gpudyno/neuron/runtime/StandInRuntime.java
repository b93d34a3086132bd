package gpudyno.neuron.runtime;

/** Changes the settings of the stand-in runtime in this process. */
public final class StandInRuntime {
    private StandInRuntime() {}

    public static void set(String settings) {
        Libnrt.load();
        Nrt.setVariable("STAND_IN", settings);
    }
}
