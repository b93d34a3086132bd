package gpudyno.cuda;

import gpudyno.probe.SkipReason;
import gpudyno.result.Cause;
import gpudyno.result.Device;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Once a GPU has fallen off the bus, a new process numbers the later ones anew, and would file figures under others. */
final class DeviceNumbering {
    private final Map<Integer, String> busIds = new HashMap<>();
    private Optional<SkipReason> change = Optional.empty();

    /** Takes what a worker has found. */
    void see(List<Device> devices) {
        for (Device device : devices) {
            device.fromBoard(Device.Board::pciBusId).ifPresent(now -> {
                String first = busIds.computeIfAbsent(device.index(), unused -> now);
                if (!first.equals(now) && change.isEmpty()) {
                    change = Optional.of(new SkipReason(
                            Cause.ABANDONED,
                            "GPU " + device.index() + " (" + first + ") is gone, and the driver has numbered the others"
                                    + " anew; see `nvidia-smi`, and look for Xid errors in `dmesg`"));
                }
            });
        }
    }

    /** Why no GPU can be measured any more. */
    Optional<SkipReason> change() {
        return change;
    }
}
