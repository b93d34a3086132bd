// libnrt's functions, found at run time.
#pragma once
#include <stdbool.h>

#include "nrt_abi.h"

#define NRT_REQUIRED(X)                                                                                             \
    X(init) X(close) X(get_version) X(tensor_allocate) X(tensor_free) X(tensor_write) X(tensor_read) X(tensor_copy) \
    X(tensor_memset) X(allocate_tensor_set) X(destroy_tensor_set) X(add_tensor_to_tensor_set) X(load) X(unload)     \
    X(execute) X(get_model_tensor_info) X(free_model_tensor_info)

// Old runtimes lack the last two, and the first is deprecated. A missing one is null.
#define NRT_OPTIONAL(X) X(get_visible_nc_count) X(get_visible_vnc_count) X(get_instance_info)

#define NRT_POINTER(name) __typeof__(&nrt_##name) name;
extern struct nrt_library {
    NRT_REQUIRED(NRT_POINTER)
    NRT_OPTIONAL(NRT_POINTER)
    bool stand_in;
} nrt;

// Fills in `nrt`. Returns null, or why it could not; that text lasts until the next call.
const char *open_library(const char *path);
