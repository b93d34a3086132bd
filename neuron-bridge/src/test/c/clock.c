// Preloaded, this makes the raw clock virtual: for each thread it moves only when the stand-in runtime says so.
// Without it the stand-in really waits, which a busy machine makes inexact.
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static __thread double seconds;

void stand_in_advance(double by) { seconds += by; }

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC_RAW) return (int)syscall(SYS_clock_gettime, clock, time);
    time->tv_sec = (time_t)seconds;
    time->tv_nsec = (long)((seconds - (double)time->tv_sec) * 1e9);
    return 0;
}
