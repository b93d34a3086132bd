package gpudyno.importing;

import java.util.Map;

/** The data types, as the versions of nccl-tests name them. */
public final class NcclTypes {
    public static final Map<String, Integer> BYTES = Map.ofEntries(
            Map.entry("char", 1),
            Map.entry("int8", 1),
            Map.entry("uint8", 1),
            Map.entry("f8e4m3", 1),
            Map.entry("f8e5m2", 1),
            Map.entry("half", 2),
            Map.entry("bfloat16", 2),
            Map.entry("int", 4),
            Map.entry("int32", 4),
            Map.entry("uint32", 4),
            Map.entry("float", 4),
            Map.entry("int64", 8),
            Map.entry("uint64", 8),
            Map.entry("double", 8));

    private NcclTypes() {}
}
