package gpudyno.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.InputException;
import gpudyno.result.Json;
import gpudyno.result.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The accelerators and instance types in the jar, with a user's additions. Names match in any letter case. */
public final class Catalog {
    private static final Pattern COUNT_AND_ID = Pattern.compile("(\\d{1,9})\\s*[x*\u00d7]\\s*(.+)");

    /** The largest NVLink domain. */
    public static final int MOST_ACCELERATORS = 72;

    private final UserCatalog additions;
    private final List<Accelerator> accelerators;
    private final Map<String, Accelerator> acceleratorsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Instance> instances;
    private final List<TypicalFigures.Entry> delivered = resource("delivered.json", new TypeReference<>() {});
    private final List<HealthyRange> ranges;
    private final Map<String, String> sources = resource("sources.json", new TypeReference<>() {});

    public Catalog() {
        this(UserCatalog.NONE);
    }

    public Catalog(UserCatalog additions) {
        this.additions = additions;
        accelerators = merged(
                resource("accelerators.json", new TypeReference<>() {}), additions.accelerators(), Accelerator::id);
        for (Accelerator accelerator : accelerators) {
            acceleratorsByName.putIfAbsent(accelerator.id(), accelerator);
            accelerator.texts(Quantity.DRIVER_NAME).forEach(name -> acceleratorsByName.putIfAbsent(name, accelerator));
        }
        instances = merged(resource("instances.json", new TypeReference<>() {}), additions.instances(), Instance::type);
        List<HealthyRange> bundled = resource("ranges.json", new TypeReference<>() {});
        ranges = Stream.concat(additions.ranges().stream(), bundled.stream()).toList();
    }

    public UserCatalog additions() {
        return additions;
    }

    /** Whether a user's catalog added or changed it. */
    public boolean fromUser(Accelerator accelerator) {
        return additions.accelerators().contains(accelerator);
    }

    public List<Accelerator> accelerators() {
        return accelerators;
    }

    public List<Instance> instances() {
        return instances;
    }

    /** The citation for a source id. */
    public String source(String id) {
        return UserCatalog.cited(List.of(id)) ? id : requireNonNull(sources.get(id), id);
    }

    /** By id, or by the whole name that the driver gives: a part of a name would confuse B200 with GB200. */
    public Optional<Accelerator> findAccelerator(String name) {
        return Optional.ofNullable(acceleratorsByName.get(name.strip()));
    }

    public Optional<Accelerator> acceleratorOf(Device device) {
        return Optional.ofNullable(device.accelerator()).flatMap(this::findAccelerator);
    }

    /** By type, with or without SageMaker's {@code ml.} prefix. */
    public Optional<Instance> findInstance(String name) {
        String type = plain(name);
        return instances.stream()
                .filter(instance -> instance.type().equalsIgnoreCase(type))
                .findFirst();
    }

    public Accelerator accelerator(String name) {
        return findAccelerator(name).orElseThrow(() -> unknown("accelerator", name));
    }

    public Instance instance(String name) {
        return findInstance(name).orElseThrow(() -> unknown("instance type", name));
    }

    public Machine machine(Instance instance) {
        return new Machine(
                accelerator(instance.accelerator()), instance.count(), instance.interconnect(), Optional.of(instance));
    }

    /** An instance type, an accelerator, or a count and an accelerator such as {@code 4xt4}. */
    public Machine machine(String name) {
        Matcher counted = COUNT_AND_ID.matcher(plain(name));
        if (!counted.matches()) {
            return findInstance(name)
                    .map(this::machine)
                    .or(() -> findAccelerator(name).map(accelerator -> Machine.of(accelerator, 1)))
                    .orElseThrow(() -> unknown("machine", name));
        }
        int count = Integer.parseInt(counted.group(1));
        if (count < 1 || count > MOST_ACCELERATORS) {
            throw new InputException("a machine has 1 to " + MOST_ACCELERATORS + " accelerators, not " + count);
        }
        return Machine.of(accelerator(counted.group(2)), count);
    }

    public TypicalFigures.Entry delivered(Accelerator accelerator, TypicalFigures figure) {
        return delivered(accelerator.id(), figure);
    }

    /** An id that the catalog lacks gets the general figure. */
    public TypicalFigures.Entry delivered(String accelerator, TypicalFigures figure) {
        return delivered.stream()
                .filter(entry -> entry.figure() == figure
                        && (entry.accelerators() == null || entry.accelerators().contains(accelerator)))
                .findFirst()
                .orElseThrow();
    }

    /** The first range that holds for this accelerator and message size. */
    public Optional<HealthyRange> range(HealthyRange.Kind kind, Optional<Accelerator> accelerator, long bytes) {
        // The general ranges are drawn from GPUs.
        boolean gpu = accelerator.map(Accelerator::platform).orElse(Platform.CUDA) == Platform.CUDA;
        String id = accelerator.map(Accelerator::id).orElse("");
        return ranges.stream()
                .filter(range -> range.kind() == kind
                        && bytes >= range.minBytes()
                        && (range.accelerators() == null
                                ? gpu
                                : range.accelerators().contains(id)))
                .findFirst();
    }

    public List<HealthyRange> ranges() {
        return ranges;
    }

    /** Every accelerator's id and every instance type. */
    public List<String> names() {
        return Stream.concat(
                        accelerators.stream().map(Accelerator::id),
                        instances.stream().map(Instance::type))
                .toList();
    }

    /** The error for a name that the catalog lacks, with the names that contain it or the one that is nearest. */
    public InputException unknown(String what, String name) {
        List<String> near = names().stream()
                .filter(known -> known.toLowerCase(Locale.ROOT).contains(plain(name)))
                .limit(8)
                .toList();
        String hint = near.isEmpty() || name.isBlank()
                ? Spelling.guess(plain(name), names()).orElse("`gpudyno specs` lists the known ones")
                : "the catalog has " + String.join(", ", near);
        return new InputException("unknown " + what + " '" + name + "'; " + hint);
    }

    private static <T> List<T> merged(List<T> bundled, List<T> added, Function<T, String> name) {
        Map<String, T> byName = new LinkedHashMap<>();
        Stream.concat(bundled.stream(), added.stream()).forEach(entry -> byName.put(name.apply(entry), entry));
        return List.copyOf(byName.values());
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replaceFirst("^ml\\.", "");
    }

    private static <T> T resource(String name, TypeReference<T> type) {
        try (InputStream input = Catalog.class.getResourceAsStream(name)) {
            return Json.MAPPER.readValue(input, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
