package gpudyno.probe;

import static gpudyno.result.Numbers.GIB;
import static gpudyno.result.Numbers.MIB;

import gpudyno.result.Device;
import gpudyno.result.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists collectives: each group's together, and each sweep from small to large. */
public final class CollectivePlan {
    /** Published plateaus are taken at 8 GiB, and the fastest links are still several percent short at 1. */
    private static final List<Long> QUICK_SIZES = List.of(MIB, 16 * MIB, 128 * MIB, GIB, 8 * GIB);

    private CollectivePlan() {}

    /** On 2, 4 and so on, then on all: a planner needs the figures for the number of GPUs that it uses. */
    static List<Collective> withinNode(List<Device> devices, Profile profile) {
        return IntStream.rangeClosed(2, devices.size())
                .filter(ranks -> Integer.bitCount(ranks) == 1 || ranks == devices.size())
                .mapToObj(ranks -> of(devices.subList(0, ranks), kinds(profile, ranks == devices.size()), profile))
                .flatMap(List::stream)
                .toList();
    }

    /** One short sweep on all the GPUs, which ends early where the links are slow. */
    static List<Collective> oneAllReduce(List<Device> devices) {
        return of(devices, List.of(CollectiveKind.ALL_REDUCE), Profile.QUICK).stream()
                .filter(point -> !point.inPlace())
                .toList();
    }

    /** Every collective on one GPU, which sends nothing but shows that NCCL works. */
    static List<Collective> alone(Device device) {
        return of(List.of(device), List.of(CollectiveKind.values()), Profile.QUICK);
    }

    /** On all the GPUs of a job. */
    static List<Collective> together(List<Device> devices, Profile profile) {
        return of(devices, kinds(profile, true), profile);
    }

    /** All-gathers in rounds of disjoint pairs of nodes. The collectives of an inner list run at the same time. */
    public static List<List<Collective>> pairs(List<Device> devices, Profile profile) {
        List<List<Collective>> steps = new ArrayList<>();
        long largest = BufferSizes.collective(devices);
        List<List<List<List<Device>>>> rounds = PairRounds.among(
                List.copyOf(Groups.of(devices.stream(), Device::node).values()));
        for (int round = 0; round < rounds.size(); round++) {
            List<List<Collective>> sweeps = new ArrayList<>();
            for (List<List<Device>> pair : rounds.get(round)) {
                ProcessGroup group =
                        ProcessGroup.of(pair.stream().flatMap(List::stream).toList(), round);
                sweeps.add(sweep(CollectiveKind.ALL_GATHER, group, largest, profile));
            }
            int longest = sweeps.stream().mapToInt(List::size).max().orElse(0);
            IntStream.range(0, longest)
                    .forEach(point -> steps.add(sweeps.stream()
                            .filter(sweep -> point < sweep.size())
                            .map(sweep -> sweep.get(point))
                            .toList()));
        }
        return steps;
    }

    /** A switch can compute an all-reduce, so the links themselves are shown by an all-gather. */
    private static List<CollectiveKind> kinds(Profile profile, boolean allGpus) {
        if (profile == Profile.FULL) {
            return List.of(CollectiveKind.values());
        }
        return allGpus
                ? List.of(CollectiveKind.ALL_REDUCE, CollectiveKind.ALL_GATHER)
                : List.of(CollectiveKind.ALL_REDUCE);
    }

    private static List<Collective> of(List<Device> devices, List<CollectiveKind> kinds, Profile profile) {
        ProcessGroup group = ProcessGroup.of(devices, null);
        return Stream.concat(
                        kinds.stream()
                                .flatMap(kind -> sweep(kind, group, BufferSizes.collective(devices), profile).stream()),
                        Stream.of(Collective.inGraph(group)).filter(any -> profile == Profile.FULL))
                .toList();
    }

    private static List<Collective> sweep(CollectiveKind kind, ProcessGroup group, long largest, Profile profile) {
        Stream<Long> wanted = profile == Profile.FULL
                ? Stream.iterate(2L * Float.BYTES, bytes -> bytes <= largest, bytes -> 2 * bytes)
                : QUICK_SIZES.stream().map(bytes -> Math.min(bytes, largest));
        return Stream.concat(Stream.of(kind.smallest(group.ranks())), wanted)
                .map(bytes -> kind.rounded(bytes, group.ranks()))
                .filter(bytes -> bytes > 0)
                .distinct()
                .flatMap(bytes -> Stream.of(false, true).map(inPlace -> new Collective(kind, group, bytes, inPlace)))
                .toList();
    }
}
