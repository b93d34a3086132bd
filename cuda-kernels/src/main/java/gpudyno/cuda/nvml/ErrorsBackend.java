package gpudyno.cuda.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import gpudyno.cuda.driver.DriverFiles;
import gpudyno.host.SystemFiles;
import gpudyno.measure.Backend;
import gpudyno.measure.ErrorReading;
import gpudyno.measure.ProbeException;
import gpudyno.measure.Resources;
import gpudyno.measure.Workload;
import gpudyno.probe.Inventory;
import gpudyno.probe.Probe;
import gpudyno.result.Cause;
import gpudyno.result.Counter;
import gpudyno.result.Device;
import gpudyno.result.ReadFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads error counters and measures nothing. It holds no CUDA context, so it outlives the faults that it is there to see. */
public final class ErrorsBackend implements Backend {
    private final Resources owner = new Resources();
    private final Optional<Nvml> library;
    private final Map<Integer, Watched> watched = new HashMap<>();

    /** Every reading takes the links that were up at the first, so that one that fails cannot lower a sum. */
    private record Watched(
            Pointer handle, Optional<XidEvents> xids, List<Integer> links, Optional<Long> inforomCorrupt) {}

    public ErrorsBackend(SystemFiles files, Duration callLimit) {
        DriverFiles.loadFromWsl(files);
        this.library = Nvml.open(callLimit);
        library.ifPresent(open -> owner.onClose(open::close));
    }

    @Override
    public Inventory inventory() {
        return Inventory.withoutDevices();
    }

    @Override
    public Workload prepare(Probe probe) {
        throw new ProbeException(Cause.UNSUPPORTED, "NVML does not measure " + probe.id());
    }

    @Override
    public ErrorReading errors(Device device) {
        Optional<String> uuid = device.fromBoard(Device.Board::uuid);
        if (library.isEmpty() || uuid.isEmpty()) {
            return ErrorReading.unknown(device.index(), null);
        }
        Nvml nvml = library.get();
        Watched gpu = watched.get(device.index());
        if (gpu == null) {
            PointerByReference handle = new PointerByReference();
            int status = findCard(nvml, uuid.get(), handle);
            if (!Nvml.succeeded(status)) {
                boolean timedOut = nvml.takeUnanswered().isPresent() || status == TimedCalls.NO_ANSWER;
                return ErrorReading.unknown(
                        device.index(), failure(status == NvmlErrorsH.NVML_ERROR_GPU_IS_LOST, timedOut));
            }
            gpu = watch(nvml.api(), handle.getValue());
            watched.put(device.index(), gpu);
        }
        return read(nvml, device.index(), gpu);
    }

    @Override
    public void close() {
        owner.close();
    }

    /** The counters and events of a MIG instance are its card's. */
    private static int findCard(Nvml nvml, String uuid, PointerByReference handle) {
        int status = nvml.find(uuid, handle);
        return Nvml.succeeded(status) && uuid.startsWith("MIG-")
                ? nvml.api().nvmlDeviceGetDeviceHandleFromMigDeviceHandle(handle.getValue(), handle)
                : status;
    }

    private Watched watch(NvmlErrorsH api, Pointer handle) {
        return new Watched(
                handle,
                XidEvents.watch(api, handle, owner),
                new NvLinkCounters(api, handle).linksUp().orElse(List.of()),
                NvmlCounters.inforomCorrupt(api, handle));
    }

    private static ErrorReading read(Nvml nvml, int device, Watched gpu) {
        NvmlCounters counters = new NvmlCounters(nvml.api(), gpu.handle);
        Map<Integer, Map<String, Long>> links = gpu.links.stream()
                .collect(Collectors.toMap(link -> link, new NvLinkCounters(nvml.api(), gpu.handle)::read));
        Map<String, Long> counts = new HashMap<>(counters.counts());
        if (!counts.isEmpty()) {
            gpu.inforomCorrupt.ifPresent(state -> counts.put(Counter.INFOROM_CORRUPT.key(), state));
        }
        counts.putAll(NvLinkCounters.totals(links.values()));
        List<Integer> xids = gpu.xids.flatMap(XidEvents::soFar).orElse(null);
        return new ErrorReading(
                device,
                counts,
                xids,
                links,
                failure(counters.gpuLost(), nvml.takeUnanswered().isPresent()));
    }

    private static @Nullable ReadFailure failure(boolean gpuLost, boolean timedOut) {
        return gpuLost ? ReadFailure.GPU_LOST : timedOut ? ReadFailure.TIMEOUT : null;
    }
}
