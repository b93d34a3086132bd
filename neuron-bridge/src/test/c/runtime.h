// What the two halves of the stand-in libnrt share.
#pragma once
#include "machine.h"
#include "nrt_abi.h"

enum { FAILURE = 1, INVALID = 2, INVALID_HANDLE = 3, RESOURCE = 4, UNINITIALIZED = 13, HBM_ERROR = 1201 };
enum kind { TENSOR, SET, MODEL, INFO };

struct nrt_tensor {
    int core, sets;
    size_t bytes;
    char *memory;
    unsigned long written;  // a count that any change raises
};

// What every call checks first: that the runtime is open, and whether this is the call that the test wants to fail.
PRIVATE NRT_STATUS enter(const char *function);
#define ENTER()                                \
    do {                                       \
        NRT_STATUS entered = enter(__func__);  \
        if (entered) return entered;           \
    } while (0)

PRIVATE void *create(enum kind kind, size_t bytes);
PRIVATE bool is_live(enum kind kind, const void *object);
PRIVATE void destroy(void *object);
#define LIVE(kind, object) \
    if (!is_live(kind, object)) return violation(INVALID_HANDLE, "%s was given a dead or foreign handle", __func__)

PRIVATE bool owns_core(int core);
PRIVATE int machine_core(int core);

// Takes as long as so much work does at a core's rate, counted from `began`.
PRIVATE double begin(void);
PRIVATE void spend(double began, int core, double giga, const char *rate, double usual);
