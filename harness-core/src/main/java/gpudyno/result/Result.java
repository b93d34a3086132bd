package gpudyno.result;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything known about one machine at one time.
 *
 * @param instance the cloud instance type, stated or found
 * @param software versions and library locations by name
 */
public record Result(
        int schemaVersion,
        Origin origin,
        @Nullable String label,
        @Nullable String instance,
        @Nullable Run run,
        Stated stated,
        @Nullable Host host,
        Map<String, String> software,
        List<Device> devices,
        List<Link> links,
        List<Finding> findings,
        List<Measurement> measurements) {

    public static final int SCHEMA_VERSION = 1;

    public Result {
        Fields.require(origin != null, "origin must be measured, mock or imported");
        stated = requireNonNullElse(stated, Stated.NOTHING);
        software = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(software, Map.of())));
        devices = Fields.orEmpty(devices);
        links = Fields.orEmpty(links);
        findings = Fields.orEmpty(findings);
        measurements = Fields.orEmpty(measurements);
        Fields.require(
                devices.stream().map(Device::index).distinct().count() == devices.size(),
                "two devices have the same index");
    }

    public Optional<Device> device(int index) {
        return devices.stream().filter(device -> device.index() == index).findFirst();
    }

    public Result withDevices(List<Device> others) {
        return new Result(
                schemaVersion,
                origin,
                label,
                instance,
                run,
                stated,
                host,
                software,
                others,
                links,
                findings,
                measurements);
    }
}
