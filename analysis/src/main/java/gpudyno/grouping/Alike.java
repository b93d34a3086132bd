package gpudyno.grouping;

import static java.util.Objects.requireNonNull;

import gpudyno.probe.Unit;
import gpudyno.result.Device;
import gpudyno.result.Measurement;
import gpudyno.result.Params;
import gpudyno.result.Result;
import gpudyno.result.Spread;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measurements that differ only in their devices or their repetition, under a name that tells them from the rest. */
public record Alike(String name, List<Measurement> members) implements OfProbe {
    private static final Set<String> INCIDENTAL = Set.of("run", "repeat", "library");

    /** A run picks these to suit each device, so they set figures apart only where one device has several. */
    private static final Set<String> SIZE = Set.of("bytes", "m", "n", "k");

    private record Identity(String id, Optional<String> unit, Params params) {}

    /** Whether it is one point of a sweep, whose figure says little by itself. */
    public static boolean onCurve(String id, Params params) {
        return params.is("sweep", true) || id.equals("memory.latency");
    }

    /** In the order of the plan, with unknown ids last. Params in {@code ignored} set nothing apart. */
    public static List<Alike> group(Result result, Stream<Measurement> measurements, Set<String> ignored) {
        return inOrderOfRunning(result, measurements, ignored).stream()
                .sorted(Comparator.comparingInt(kind -> Names.rank(kind.first().id())))
                .toList();
    }

    public static List<Alike> inOrderOfRunning(Result result, Stream<Measurement> measurements, Set<String> ignored) {
        Map<Integer, String> models = result.devices().stream().collect(Collectors.toMap(Device::index, Device::model));
        Function<Measurement, Identity> exact = one -> new Identity(
                one.id(),
                Optional.ofNullable(one.unit()),
                one.params()
                        .without(INCIDENTAL)
                        .without(ignored)
                        .with(
                                Names.MODEL,
                                one.devices().stream()
                                        .findFirst()
                                        .map(models::get)
                                        .orElse("")));
        Function<Measurement, Identity> sizeless =
                exact.andThen(one -> new Identity(one.id, one.unit, one.params.without(SIZE)));
        Map<Identity, List<Measurement>> groups = new LinkedHashMap<>();
        by(measurements, sizeless).forEach((identity, members) -> {
            boolean sized = onCurve(identity.id, identity.params)
                    || by(members.stream(), Measurement::devices).values().stream()
                            .anyMatch(own -> by(own.stream(), exact).size() > 1);
            groups.putAll(sized ? by(members.stream(), exact) : Map.of(identity, members));
        });
        List<Identity> identities = List.copyOf(groups.keySet());
        List<List<Measurement>> members = List.copyOf(groups.values());
        List<String> names = Names.apart(identities, one -> Names.title(one.id, one.params), Identity::params);
        return IntStream.range(0, names.size())
                .mapToObj(at -> new Alike(names.get(at), members.get(at)))
                .toList();
    }

    public static <T, K> Map<K, List<T>> by(Stream<T> things, Function<T, K> key) {
        return things.collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    public static double median(Collection<Measurement> figures) {
        return Spread.of(figures.stream().map(Measurement::figure).toList()).median();
    }

    public Measurement first() {
        return members.get(0);
    }

    public String unit() {
        return requireNonNull(first().unit());
    }

    @Override
    public String id() {
        return first().id();
    }

    /** Whether these are the pairs of nodes of {@code run --pairs}. */
    public boolean ofNodePairs() {
        return first().params().text("round").isPresent();
    }

    /** Of sweeps, the middle one stands for all, as in the table of {@code run}. */
    public double median() {
        return first().family().equals("collective") ? middle().figure() : median(members);
    }

    public Measurement middle() {
        return members.stream()
                .sorted(Comparator.comparingDouble(Measurement::figure))
                .toList()
                .get(members.size() / 2);
    }

    public Measurement worst() {
        Comparator<Measurement> byFigure = Comparator.comparingDouble(Measurement::figure);
        return Collections.min(members, Unit.lowerIsBetter(unit()) ? byFigure.reversed() : byFigure);
    }
}
