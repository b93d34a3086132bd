package gpudyno.neuron.runtime;

import gpudyno.result.Cause;
import java.util.Optional;
import java.util.stream.Stream;

/** The runtime's failures, named as in {@code nrt_status.h}. Old runtimes have no function that names them. */
public enum NrtStatus {
    FAILURE(1, ""),
    INVALID(2, "a bad argument, or a NEFF for another chip or core size"),
    INVALID_HANDLE(3, ""),
    RESOURCE(4, "too little memory"),
    TIMEOUT(5, "the chip did not finish in time"),
    HW_ERROR(6, "a hardware failure"),
    QUEUE_FULL(7, ""),
    LOAD_NOT_ENOUGH_NC(9, "the NEFF needs more than one core"),
    UNSUPPORTED_NEFF_VERSION(10, "the runtime is older than the compiler"),
    FAIL_HOST_MEM_ALLOC(11, "too little host memory"),
    UNINITIALIZED(13, ""),
    CLOSED(14, ""),
    QUEUE_EMPTY(15, ""),
    EXEC_UNIT_UNRECOVERABLE(101, "the core needs a reset"),
    EXEC_BAD_INPUT(1002, ""),
    EXEC_COMPLETED_WITH_NUM_ERR(1003, "the execution made a NaN"),
    EXEC_COMPLETED_WITH_ERR(1004, ""),
    EXEC_NC_BUSY(1005, "another user holds the core"),
    EXEC_OOB(1006, "an indirect access was out of range"),
    COLL_PENDING(1100, ""),
    EXEC_HW_ERR_COLLECTIVES(1200, "a collective is stuck"),
    EXEC_HW_ERR_HBM_UE(1201, "an uncorrectable HBM error"),
    EXEC_HW_ERR_NC_UE(1202, "an uncorrectable error in on-chip memory"),
    EXEC_HW_ERR_DMA_ABORT(1203, "a DMA engine gave up"),
    EXEC_SW_NQ_OVERFLOW(1204, ""),
    EXEC_HW_ERR_REPAIRABLE_HBM_UE(1205, "an uncorrectable HBM error that can be repaired"),
    NETWORK_PROXY_FAILURE(1206, "");

    private final int code;
    private final String meaning;

    NrtStatus(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    static Optional<NrtStatus> of(int code) {
        return Stream.of(values()).filter(status -> status.code == code).findFirst();
    }

    /** Want of memory, a mismatch of versions and a NEFF that does not suit are no fault of the chip. */
    Cause cause(String function) {
        return switch (this) {
            case INVALID, LOAD_NOT_ENOUGH_NC -> function.equals("nrt_load") ? Cause.MISSING_LIBRARY : Cause.ERROR;
            case RESOURCE, FAIL_HOST_MEM_ALLOC -> Cause.LOW_MEMORY;
            case UNSUPPORTED_NEFF_VERSION -> Cause.MISSING_LIBRARY;
            case TIMEOUT -> Cause.HANG;
            default -> Cause.ERROR;
        };
    }

    String description() {
        return "NRT_" + name() + " (" + code + ")" + (meaning.isEmpty() ? "" : ": " + meaning);
    }
}
