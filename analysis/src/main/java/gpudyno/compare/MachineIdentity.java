package gpudyno.compare;

import gpudyno.result.Device;
import gpudyno.result.Host;
import gpudyno.result.Result;
import gpudyno.result.Run;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Which machine a result is of, and when it ran.
 *
 * @param name the label with the host's and the nodes' names, which stands for a machine without UUIDs
 * @param devices by index, each one's UUID; or its number among the machine's devices, unless all have a UUID
 * @param whole whether these are all of the machine's devices, and not a choice among them
 * @param seconds 0 for a model, whose clock is not the real one
 */
public record MachineIdentity(
        String name,
        int nodes,
        Map<Integer, String> devices,
        boolean byUuid,
        boolean whole,
        Optional<Instant> started,
        long seconds) {
    private static final Pattern SEED = Pattern.compile("--seed[ =](\\S+)");

    static MachineIdentity of(Result result, String label) {
        Optional<Run> run = Optional.ofNullable(result.run());
        Optional<Host> host = Optional.ofNullable(result.host());
        Map<Integer, String> uuids = new TreeMap<>();
        Map<Integer, String> numbers = new TreeMap<>();
        for (Device device : result.devices()) {
            numbers.put(device.index(), device.node() + ":" + device.localIndex());
            device.fromBoard(Device.Board::uuid).ifPresent(uuid -> uuids.put(device.index(), uuid));
        }
        // The slices of one card may all have the card's UUID.
        boolean byUuid = !uuids.isEmpty() && Set.copyOf(uuids.values()).size() == numbers.size();
        return new MachineIdentity(
                List.of(label, host.map(Host::name), result.nodeNames(), run.flatMap(MachineIdentity::unnamedMock))
                        .toString(),
                Math.max(1, result.nodeNames().size()),
                byUuid ? uuids : numbers,
                byUuid,
                result.listsAllDevices(),
                run.map(Run::started).flatMap(MachineIdentity::instant),
                host.flatMap(real -> run).map(Run::seconds).orElse(0.0).longValue());
    }

    /** Without a label, each seed of the mock is another machine. */
    private static Optional<String> unnamedMock(Run run) {
        String command = String.join(" ", run.command());
        return SEED.matcher(command)
                .results()
                .map(seed -> seed.group(1))
                .findFirst()
                .filter(any -> !command.contains("--label"));
    }

    private static Optional<Instant> instant(String text) {
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** The texts by which another result of this machine may be found. */
    Collection<String> marks() {
        return byUuid ? devices.values() : List.of(name);
    }

    /**
     * Whether this is the same machine after the other run. Most of its GPUs must have stayed, since one may move to
     * another machine. Runs that overlap are of two machines that only look alike.
     */
    boolean follows(MachineIdentity earlier) {
        if (started.isEmpty() || earlier.started.isEmpty() || nodes != earlier.nodes || byUuid != earlier.byUuid) {
            return false;
        }
        long shared =
                devices.values().stream().filter(earlier.devices::containsValue).count();
        boolean sameName = name.equals(earlier.name);
        return started.get().isAfter(earlier.started.get().plusSeconds(Math.max(0, earlier.seconds - 1)))
                && ((byUuid && !(sameName && shared > 0))
                        ? 2 * shared > Math.max(devices.size(), earlier.devices.size())
                        : sameName);
    }

    /** The index that each device has in a later result. One that is not there has none. */
    Map<Integer, Integer> indicesIn(MachineIdentity later) {
        Map<String, Integer> theirs = new HashMap<>();
        later.devices.forEach((index, device) -> theirs.put(device, index));
        Map<Integer, Integer> indices = new HashMap<>();
        devices.forEach((index, device) ->
                Optional.ofNullable(theirs.get(device)).ifPresent(theirIndex -> indices.put(index, theirIndex)));
        return indices;
    }
}
