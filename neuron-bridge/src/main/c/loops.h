// The timed loops. They run here so that neither JNI nor a pause of the JVM is in a figure.
#pragma once
#include "library.h"

// One core's part in a race.
struct lane {
    nrt_model_t *model;
    nrt_tensor_set_t *inputs, *outputs;
    double seconds;  // per execution
    NRT_STATUS status;
};

// Starts all lanes together, each on a thread, and times each over at least so many executions and seconds. A lane
// that has its time runs on until all have theirs. Returns 0, or the errno of a thread that could not be started.
int time_executions(struct lane *lanes, size_t count, int64_t executions, double seconds);

// From `from` to `to`, where a null tensor stands for the host's buffer. Stores the seconds per copy.
NRT_STATUS time_copies(nrt_tensor_t *from, nrt_tensor_t *to, void *host, size_t bytes, int64_t copies, double *seconds);
