package gpudyno.cli.cluster;

import static java.util.Objects.requireNonNull;

import gpudyno.measure.Seat;
import gpudyno.probe.Collective;
import gpudyno.probe.Obstacle;
import gpudyno.probe.Team;
import gpudyno.probe.Wording;
import gpudyno.result.Cause;
import gpudyno.result.Measurement;
import gpudyno.result.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes the job's processes through collectives in step, with several teams at once where they are disjoint. */
public final class Crew {
    /** After one rank's failure the others usually hang, so only so long is waited for their side of it. */
    private static final int STRAGGLER_SECONDS = 5;

    /** The most telling first: one rank's crash is the others' error or hang. */
    private static final List<Cause> BLAME =
            List.of(Cause.CRASH, Cause.SMALL_SHM, Cause.LOW_MEMORY, Cause.ERROR, Cause.HANG);

    private final IntFunction<Slot> slots;
    private final boolean severalProcesses;
    private final double deadlineSeconds;
    private final CompletableFuture<Obstacle> ended;
    private final Map<Team, Obstacle> givenUp = new HashMap<>();
    private final Map<List<Object>, Double> leastSeconds = new HashMap<>();
    private final Map<List<Object>, Long> plateauBytes = new HashMap<>();
    private final Set<Team> joined = new LinkedHashSet<>();

    /** A device of the result: the process that has it, and its index there. */
    record Slot(Member member, int index) {}

    /** {@code ended} says why nothing more can be measured, once that is so. */
    Crew(IntFunction<Slot> slots, boolean severalProcesses, double deadlineSeconds, CompletableFuture<Obstacle> ended) {
        this.slots = slots;
        this.severalProcesses = severalProcesses;
        this.deadlineSeconds = deadlineSeconds;
        this.ended = ended;
    }

    public static Crew alone(LocalMember self, double deadlineSeconds) {
        return new Crew(index -> new Slot(self, index), false, deadlineSeconds, new CompletableFuture<>());
    }

    /** Leaves out the sizes beyond a sweep's plateau. */
    public List<Measurement> measure(List<Collective> step) {
        List<Collective> wanted = step.stream()
                .filter(probe -> probe.bytes() <= plateauBytes.getOrDefault(sweep(probe), Long.MAX_VALUE))
                .toList();
        Map<Team, CompletableFuture<Note>> joining =
                regroup(wanted.stream().map(Collective::team).toList());
        List<CompletableFuture<Note>> replies = wanted.stream()
                .map(probe -> obstacle(probe.team())
                        .map(obstacle -> CompletableFuture.<Note>completedFuture(new Note.Refused(obstacle)))
                        .or(() -> Optional.ofNullable(joining.get(probe.team()))
                                .filter(reply -> reply.join() instanceof Note.Refused))
                        .orElseGet(() -> askAll(probe.team(), member -> new Note.Measure(probe))))
                .toList();
        return IntStream.range(0, wanted.size())
                .mapToObj(index -> record(wanted.get(index), replies.get(index).join()))
                .toList();
    }

    /** For when the worker goes on to other work, and takes its team with it. */
    public void forgetTeams() {
        joined.clear();
    }

    private Optional<Obstacle> obstacle(Team team) {
        return Optional.ofNullable(givenUp.get(team)).or(() -> Optional.ofNullable(ended.getNow(null)));
    }

    /** Has the teams joined, if they are not yet, and returns how that went for each. */
    private Map<Team, CompletableFuture<Note>> regroup(List<Team> teams) {
        List<Team> able =
                teams.stream().filter(team -> obstacle(team).isEmpty()).toList();
        if (joined.containsAll(able)) {
            return Map.of();
        }
        if (severalProcesses && !givenUp.isEmpty()) {
            ended.complete(new Obstacle(Cause.ABANDONED, "the job ended after a collective failed"));
            return Map.of();
        }
        joined.stream()
                .map(team -> askAll(team, member -> new Note.Leave()))
                .toList()
                .forEach(CompletableFuture::join);
        joined.clear();
        joined.addAll(able);
        Map<Team, CompletableFuture<Note>> joining = new HashMap<>();
        able.forEach(team -> joining.put(team, join(team)));
        joining.values().forEach(CompletableFuture::join);
        return joining;
    }

    private CompletableFuture<Note> join(Team team) {
        Map<Member, List<Integer>> devices = devicesByMember(team);
        List<Member> order = team.devices().stream()
                .map(index -> slots.apply(index).member())
                .toList();
        Note first =
                askAll(List.of(order.get(0)), member -> new Note.NewGroupId()).join();
        if (!(first instanceof Note.GroupId group)) {
            return CompletableFuture.completedFuture(first);
        }
        return askAll(
                team,
                member -> new Note.Join(new Seat(
                        group.id(),
                        requireNonNull(devices.get(member)),
                        order.indexOf(member),
                        team.ranks(),
                        deadlineSeconds)));
    }

    private Map<Member, List<Integer>> devicesByMember(Team team) {
        return team.devices().stream()
                .map(slots::apply)
                .collect(Collectors.groupingBy(
                        Slot::member, LinkedHashMap::new, Collectors.mapping(Slot::index, Collectors.toList())));
    }

    private CompletableFuture<Note> askAll(Team team, Function<Member, Note> request) {
        return askAll(List.copyOf(devicesByMember(team).keySet()), request);
    }

    /** The first member's reply, or the most telling refusal. */
    @SuppressWarnings("FutureReturnValueIgnored") // completeOnTimeout returns the future that it is called on.
    private CompletableFuture<Note> askAll(List<Member> members, Function<Member, Note> request) {
        CompletableFuture<Boolean> impatient = new CompletableFuture<>();
        Map<Member, CompletableFuture<Note>> replies = new LinkedHashMap<>();
        for (Member member : members) {
            replies.put(member, member.ask(request.apply(member)).thenApply(reply -> {
                if (reply instanceof Note.Refused) {
                    impatient.completeOnTimeout(true, STRAGGLER_SECONDS, TimeUnit.SECONDS);
                }
                return reply;
            }));
        }
        return CompletableFuture.anyOf(
                        CompletableFuture.allOf(replies.values().toArray(CompletableFuture[]::new)), impatient, ended)
                .thenApply(over -> combine(replies));
    }

    private Note combine(Map<Member, CompletableFuture<Note>> replies) {
        if (ended.isDone()) {
            return new Note.Refused(ended.join());
        }
        Map<Obstacle, List<String>> refusals = new LinkedHashMap<>();
        replies.forEach((member, reply) -> {
            if (reply.getNow(new Note.Done()) instanceof Note.Refused refused) {
                refusals.computeIfAbsent(refused.obstacle(), unused -> new ArrayList<>())
                        .add(member.name());
            }
        });
        return refusals.keySet().stream()
                .map(Obstacle::cause)
                .min(Comparator.comparingInt(cause -> BLAME.contains(cause) ? BLAME.indexOf(cause) : BLAME.size()))
                .<Note>map(cause -> new Note.Refused(new Obstacle(cause, reasons(refusals, cause))))
                .orElseGet(() -> replies.values().iterator().next().join());
    }

    /** What few ranks say comes first, since the many only echo it. */
    private String reasons(Map<Obstacle, List<String>> refusals, Cause cause) {
        return Wording.some(
                refusals.entrySet().stream()
                        .filter(refusal -> refusal.getKey().cause() == cause)
                        .sorted(Comparator.comparingInt(
                                refusal -> refusal.getValue().size()))
                        .map(refusal -> (severalProcesses ? Wording.some(refusal.getValue(), ", ") + ": " : "")
                                + refusal.getKey().reason())
                        .toList(),
                " | ");
    }

    private Measurement record(Collective probe, Note reply) {
        if (reply instanceof Note.Measured measured) {
            double seconds = requireNonNull(measured.measurement().seconds());
            if (Collective.onPlateau(seconds, leastSeconds.merge(sweep(probe), seconds, Math::min))) {
                plateauBytes.put(sweep(probe), probe.bytes());
            }
            return measured.measurement();
        }
        Obstacle obstacle = ((Note.Refused) reply).obstacle();
        // A wrong output leaves the team in step. Anything else would make each of its other sizes fail, or wait.
        if (obstacle.cause() != Cause.WRONG_OUTPUT) {
            givenUp.putIfAbsent(
                    probe.team(),
                    obstacle.cause().status() == Status.SKIPPED
                            ? obstacle
                            : new Obstacle(Cause.ABANDONED, "an earlier collective on these GPUs failed"));
        }
        return probe.without(obstacle).get(0);
    }

    private static List<Object> sweep(Collective probe) {
        return List.of(probe.team(), probe.kind());
    }
}
