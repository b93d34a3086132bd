#include "library.h"

#include <dlfcn.h>

struct nrt_library nrt;

const char *open_library(const char *path) {
    // Never closed: the runtime keeps threads, and its collectives library looks for its symbols.
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE);
    if (!library) return dlerror();
#define FIND(name) *(void **)&nrt.name = dlsym(library, "nrt_" #name);
#define REQUIRE(name) \
    FIND(name)        \
    if (!nrt.name) return "it has no nrt_" #name;
    NRT_REQUIRED(REQUIRE)
    NRT_OPTIONAL(FIND)
    if (!nrt.get_visible_vnc_count) nrt.get_visible_vnc_count = nrt.get_visible_nc_count;
    if (!nrt.get_visible_vnc_count) return "it has no nrt_get_visible_nc_count";
    nrt.stand_in = dlsym(library, "gpudyno_stand_in") != NULL;
    return NULL;
}
