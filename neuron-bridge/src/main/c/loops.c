#include "loops.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

struct race {
    int64_t executions;
    double seconds;
    atomic_size_t absent, untimed;
    atomic_bool abandoned;
};

struct runner {
    struct race *race;
    struct lane *lane;
    pthread_t thread;
};

// The raw clock, because NTP may bend the others.
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_RAW, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool execute(struct race *race, struct lane *lane) {
    if (race->abandoned) return false;
    lane->status = nrt.execute(lane->model, lane->inputs, lane->outputs);
    if (lane->status != NRT_SUCCESS) race->abandoned = true;
    return lane->status == NRT_SUCCESS;
}

static void *run(void *argument) {
    struct race *race = ((struct runner *)argument)->race;
    struct lane *lane = ((struct runner *)argument)->lane;
    race->absent--;
    while (race->absent && !race->abandoned) sched_yield();

    double start = now(), elapsed = 0;
    int64_t done = 0;
    for (; done < race->executions || elapsed < race->seconds; done++) {
        if (!execute(race, lane)) return NULL;
        elapsed = now() - start;
    }
    lane->seconds = elapsed / (double)done;

    // Otherwise the slowest core would have the chip to itself at the end.
    race->untimed--;
    while (race->untimed && execute(race, lane)) continue;
    return NULL;
}

int time_executions(struct lane *lanes, size_t count, int64_t executions, double seconds) {
    struct race race = {.executions = executions, .seconds = seconds, .absent = count, .untimed = count};
    struct runner *runners = calloc(count, sizeof *runners);
    if (!runners) return ENOMEM;
    int error = 0;
    size_t started = 0;
    for (; started < count; started++) {
        runners[started] = (struct runner){.race = &race, .lane = &lanes[started]};
        error = pthread_create(&runners[started].thread, NULL, run, &runners[started]);
        if (error) {
            race.abandoned = true;
            break;
        }
    }
    while (started) pthread_join(runners[--started].thread, NULL);
    free(runners);
    return error;
}

NRT_STATUS time_copies(nrt_tensor_t *from, nrt_tensor_t *to, void *host, size_t bytes, int64_t copies, double *seconds) {
    NRT_STATUS status = NRT_SUCCESS;
    double start = now();
    for (int64_t done = 0; done < copies && status == NRT_SUCCESS; done++) {
        status = !from ? nrt.tensor_write(to, host, 0, bytes)
                 : !to ? nrt.tensor_read(from, host, 0, bytes)
                       : nrt.tensor_copy(from, 0, to, 0, bytes);
    }
    *seconds = (now() - start) / (double)copies;
    return status;
}
