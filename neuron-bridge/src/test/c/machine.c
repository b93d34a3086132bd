#include "machine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int lock_file = -1;

int chip_count(void) { return (int)setting("chips", 2); }

const char *chip_family(void) { return setting("trn2", 0) ? "trn2" : "inf2"; }

int core_size(void) {
    const char *given = getenv("NEURON_LOGICAL_NC_CONFIG");
    return given ? atoi(given) : setting("trn2", 0) ? 2 : 1;
}

int chip_cores(void) { return (setting("trn2", 0) ? 8 : 2) / core_size(); }

long core_bytes(void) { return (long)setting("chip_mib", 8) * (1 << 20) / chip_cores(); }

bool are_neighbours(int one, int other) {
    return one != other && ((one + 1) % chip_count() == other || (other + 1) % chip_count() == one);
}

bool claim_cores(int *first, int *count) {
    const char *visible = getenv("NEURON_RT_VISIBLE_CORES");
    int last = chip_count() * chip_cores() - 1, end = 0;
    *first = 0;
    if (visible) {
        int read = sscanf(visible, "%d%n-%d%n", first, &end, &last, &end);
        if (read == 1) last = *first;
        if (read < 1 || visible[end] || last < *first || last >= chip_count() * chip_cores()) {
            return violation(false, "NEURON_RT_VISIBLE_CORES is '%s'", visible);
        }
    }
    *count = last - *first + 1;
    int busy = (int)setting("busy_chip", -1);
    // A core is a byte of a file that the test names, locked for as long as the process has it open.
    const char *path = getenv("STAND_IN_CORES");
    lock_file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    struct flock cores = {.l_type = F_WRLCK, .l_start = *first, .l_len = *count};
    if ((busy >= *first / chip_cores() && busy <= last / chip_cores()) || (path && fcntl(lock_file, F_SETLK, &cores))) {
        release_cores();
        fprintf(stderr, "ERROR NRT:nrt_allocate_neuron_cores Core(s) not available\n");
        return false;
    }
    return true;
}

void release_cores(void) {
    if (lock_file >= 0) close(lock_file);
    lock_file = -1;
}
