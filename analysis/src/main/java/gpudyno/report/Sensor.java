package gpudyno.report;

import gpudyno.result.Device;
import gpudyno.result.Result;
import gpudyno.result.Telemetry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sensor that is charted. */
enum Sensor {
    CLOCK("SM clock", "MHz", Telemetry::smClockMhz),
    POWER("Power", "W", Telemetry::powerWatts),
    TEMPERATURE("Temperature", "\u00b0C", Telemetry::temperatureCelsius);

    final String title;
    final String unit;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    private final Function<Telemetry, @Nullable Integer> part;

    Sensor(String title, String unit, Function<Telemetry, @Nullable Integer> part) {
        this.title = title;
        this.unit = unit;
        this.part = part;
    }

    Optional<Integer> read(@Nullable Telemetry reading) {
        return Optional.ofNullable(reading == null ? null : part.apply(reading));
    }

    /** The power limits, for the chart of power. */
    List<Plot.Lines.Rule> limits(Result result) {
        return result.devices().stream()
                .filter(device -> this == POWER)
                .flatMap(device -> device.fromBoard(Device.Board::powerLimitWatts).stream())
                .distinct()
                .map(watts -> new Plot.Lines.Rule("Limit: " + watts, watts))
                .toList();
    }
}
