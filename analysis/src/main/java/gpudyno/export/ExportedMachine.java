package gpudyno.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import gpudyno.catalog.Accelerator;
import gpudyno.catalog.Catalog;
import gpudyno.catalog.Machine;
import gpudyno.probe.Platform;
import gpudyno.result.Device;
import gpudyno.result.ExpectedHardware;
import gpudyno.result.InputException;
import gpudyno.result.Origin;
import gpudyno.result.Result;
import gpudyno.series.SeriesSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The machine that a config describes.
 *
 * @param machine absent for a GPU that the catalog lacks
 * @param gpus how many of its GPUs work together
 * @param stated from the command line, or else from the results
 */
record ExportedMachine(
        ExportRequest request, List<SeriesSet> series, Optional<Machine> machine, int gpus, ExpectedHardware stated) {
    static ExportedMachine of(ExportRequest request, Catalog catalog) {
        List<Result> results = request.results();
        ExpectedHardware stated = merged(request);
        Optional<Machine> instance = Optional.ofNullable(stated.instance())
                .flatMap(catalog::findInstance)
                .map(catalog::machine);
        if (results.isEmpty()) {
            return fromCatalog(request, stated, instance, catalog);
        }
        int available = results.stream()
                .mapToInt(result -> firstNode(result).size())
                .min()
                .orElseThrow();
        if (available == 0) {
            throw new NothingToExport("a result has no GPU; without one, give only --instance TYPE or --gpu ID");
        }
        int gpus = gpus(request, available, "the result has");
        List<Device> devices = results.stream()
                .flatMap(result -> firstNode(result).stream().limit(gpus))
                .toList();
        List<String> models = devices.stream()
                .map(device -> requireNonNullElse(device.accelerator(), device.model()))
                .distinct()
                .toList();
        if (models.size() > 1) {
            throw new InputException("a config describes one kind of GPU, but these differ: "
                    + String.join(", ", models) + "; measure one kind with run --devices");
        }
        Optional<Machine> machine = catalog.acceleratorOf(devices.get(0))
                .map(accelerator -> instance.filter(known -> known.accelerator().equals(accelerator))
                        .orElse(Machine.of(accelerator, available)));
        if (machine.isEmpty() && request.peak()) {
            throw new NothingToExport(devices.get(0).model() + " has no datasheet in the catalog; leave out --peak"
                    + (devices.get(0).slice() == null ? ", name the model with --gpu, or add it with --catalog" : ""));
        }
        return new ExportedMachine(request, results.stream().map(SeriesSet::new).toList(), machine, gpus, stated);
    }

    /** It goes into file names and commands, and llm-analysis reads other names as numbers or paths. */
    static String checkedName(String name) {
        if (!name.matches("[A-Za-z][A-Za-z0-9._-]*")
                || Set.of("None", "True", "False").contains(name)) {
            throw new InputException(
                    "--name must begin with a letter, hold only letters, digits, '.', '_' and '-', and be no Python constant");
        }
        return name;
    }

    List<Result> results() {
        return request.results();
    }

    /** The config's name, which always tells of a mock. */
    String name() {
        String model = accelerator()
                .map(Accelerator::id)
                .orElseGet(() -> devices(results().get(0)).get(0).model());
        String kind = (request.peak() ? "-peak" : "")
                + (mock() ? "-mock" : request.peak() ? "" : results().isEmpty() ? "-typical" : "-measured")
                + request.serving()
                        .map(serving ->
                                "-" + serving.model().type() + "-b" + serving.batch() + "-s" + serving.sequence())
                        .orElse("");
        String name = checkedName(request.name()
                .orElse("gpudyno-"
                        + model.toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z0-9]+", "-")
                                .replaceFirst("-$", "") + "-x" + gpus + kind));
        return mock() && !name.contains("mock") ? name + "-mock" : name;
    }

    /** All that share the node's network and host, whether the config uses them or not. */
    int gpusOfNode() {
        return results().stream()
                .mapToInt(result -> firstNode(result).size())
                .reduce(machine.map(Machine::count).orElse(gpus), Math::max);
    }

    /** Whether NVLink joins its nodes. A job that spans two racks shows that it does not. */
    boolean inRack() {
        return accelerator().filter(Accelerator::rackScale).isPresent()
                && results().stream()
                        .allMatch(result -> result.devices().stream()
                                        .flatMap(device -> device.fromBoard(Device.Board::nvlinkDomain).stream())
                                        .distinct()
                                        .count()
                                <= 1);
    }

    boolean slice() {
        return results().stream().anyMatch(result -> devices(result).get(0).slice() != null);
    }

    /** Why there is no machine. */
    String whyUnrated() {
        return slice() ? "a slice of a GPU has no datasheet" : "the catalog lacks this GPU";
    }

    boolean mock() {
        return results().stream().anyMatch(result -> result.origin() == Origin.MOCK);
    }

    Optional<Accelerator> accelerator() {
        return machine.map(Machine::accelerator);
    }

    /** Our own words about it, with chips for GPUs where it has those. Not for a user's text. */
    String worded(String text) {
        return accelerator()
                .map(Accelerator::platform)
                .orElseGet(() -> Platform.of(results().get(0).devices()))
                .reword(text);
    }

    /** The GPUs of one result that the config is for. */
    List<Device> devices(Result result) {
        return firstNode(result).subList(0, gpus);
    }

    private static ExportedMachine fromCatalog(
            ExportRequest request, ExpectedHardware stated, Optional<Machine> instance, Catalog catalog) {
        if (instance.isEmpty() && stated.gpu() == null) {
            throw new InputException(
                    "name a result file, or give --instance TYPE or --gpu ID for the figures of such hardware");
        }
        Machine machine = instance.orElseGet(() -> Machine.of(
                catalog.accelerator(requireNonNull(stated.gpu())),
                request.gpus().orElse(1)));
        return new ExportedMachine(
                request,
                List.of(),
                Optional.of(machine),
                gpus(request, machine.count(), machine.name() + " has"),
                stated);
    }

    private static int gpus(ExportRequest request, int available, String holder) {
        int gpus = request.gpus().orElse(available);
        if (gpus < 1 || gpus > Math.min(available, Catalog.MOST_ACCELERATORS)) {
            throw new InputException("--gpus must be from 1 to the " + Math.min(available, Catalog.MOST_ACCELERATORS)
                    + " that " + holder + ", not " + gpus);
        }
        return gpus;
    }

    private static List<Device> firstNode(Result result) {
        return result.devices().stream()
                .filter(device -> device.node() == result.devices().get(0).node())
                .toList();
    }

    private static ExpectedHardware merged(ExportRequest request) {
        if (request.results().stream()
                        .map(result -> result.origin() == Origin.MOCK)
                        .distinct()
                        .count()
                > 1) {
            throw new InputException("mock results and real ones cannot go into one config");
        }
        ExpectedHardware given = request.stated();
        // A rate stated for the run is dropped when the user now names an instance type.
        Double network = given.instance() != null && given.networkGbPerSecond() == null
                ? null
                : agreed(
                        given.networkGbPerSecond(),
                        request,
                        result -> result.stated().networkGbPerSecond(),
                        "--network");
        return new ExpectedHardware(
                given.gpu(), agreed(given.instance(), request, Result::instance, "--instance"), given.nodes(), network);
    }

    private static <T> @Nullable T agreed(
            @Nullable T given, ExportRequest request, Function<Result, @Nullable T> part, String flag) {
        List<T> values = request.results().stream()
                .map(part)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (given == null && values.size() > 1) {
            throw new InputException(
                    "the results differ in " + flag + ": " + values + "; export them one by one, or give " + flag);
        }
        return given != null || values.isEmpty() ? given : values.get(0);
    }
}
