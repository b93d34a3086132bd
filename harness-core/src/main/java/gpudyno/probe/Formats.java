package gpudyno.probe;

import gpudyno.result.Device;
import gpudyno.result.Numbers;
import gpudyno.result.Telemetry;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short texts for numbers, durations and lists, in tables and messages. */
public final class Formats {
    private static final int MOST_NAMED = 4;

    private Formats() {}

    public static String duration(double seconds) {
        long whole = Math.max(1, Math.round(seconds));
        if (whole >= 2 * 3600) {
            return whole / 3600 + " h " + whole % 3600 / 60 + " min";
        }
        return whole < 120 ? whole + " s" : whole / 60 + " min" + (whole % 60 == 0 ? "" : " " + whole % 60 + " s");
    }

    public static String devices(List<Integer> devices) {
        if (devices.size() > 2 * MOST_NAMED) {
            return devices.size() + " GPUs";
        }
        return devices.isEmpty()
                ? "the host"
                : (devices.size() == 1 ? "GPU " : "GPUs ")
                        + devices.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** The first few, and the number of the rest. */
    public static String some(Collection<String> items, String separator) {
        String named = items.stream().limit(MOST_NAMED).collect(Collectors.joining(separator));
        return items.size() > MOST_NAMED ? named + " and " + (items.size() - MOST_NAMED) + " more" : named;
    }

    /** The same text with these devices' own noun. */
    public static String about(List<Device> devices, String text) {
        return Platform.of(devices).reword(text);
    }

    /** Those that were read, and any reason for lowered clocks but the power limit, which is usual under load. */
    public static String sensors(Telemetry reading) {
        return Stream.of(
                        Stream.ofNullable(reading.smClockMhz()).map(clock -> clock + " MHz"),
                        Stream.ofNullable(reading.powerWatts()).map(watts -> watts + " W"),
                        Stream.ofNullable(reading.temperatureCelsius()).map(celsius -> celsius + " C"),
                        reading.throttles().filter(reason -> !reason.equals("power-cap")))
                .flatMap(Function.identity())
                .collect(Collectors.joining(", "));
    }

    public static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    /** Four digits, with the zeros that keep a column even. */
    public static String figure(double value) {
        BigDecimal rounded = Numbers.significant(value, 4);
        return rounded.setScale(Math.max(0, 4 - rounded.precision() + rounded.scale()), RoundingMode.HALF_UP)
                .toPlainString();
    }
}
