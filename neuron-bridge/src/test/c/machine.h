// The machine that the Neuron stand-ins pose as: small, slow chips in a ring.
#pragma once
#include <stdbool.h>

#include "settings.h"

PRIVATE int chip_count(void);
PRIVATE const char *chip_family(void);

// Physical cores in a logical one, and logical cores in a chip.
PRIVATE int core_size(void);
PRIVATE int chip_cores(void);
PRIVATE long core_bytes(void);

PRIVATE bool are_neighbours(int one, int other);

// Takes the cores that NEURON_RT_VISIBLE_CORES names, against every other process. Says on stderr why it cannot.
PRIVATE bool claim_cores(int *first, int *count);
PRIVATE void release_cores(void);
