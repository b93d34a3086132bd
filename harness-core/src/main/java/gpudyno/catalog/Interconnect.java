package gpudyno.catalog;

import gpudyno.result.Keyword;

/** How the accelerators of one node are joined. */
public enum Interconnect implements Keyword {
    NONE,
    PCIE,
    NVLINK_PAIRS,
    NVLINK_MESH,
    NVSWITCH,
    NEURONLINK
}
