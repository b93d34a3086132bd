// The part of libnrt's interface that the bridge uses, so that building needs no SDK. Enums are four bytes.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef unsigned NRT_STATUS;
typedef struct nrt_model nrt_model_t;
typedef struct nrt_tensor nrt_tensor_t;
typedef void nrt_tensor_set_t;

enum { NRT_SUCCESS = 0, NRT_FRAMEWORK_TYPE_NO_FW = 1, NRT_TENSOR_PLACEMENT_DEVICE = 0, NRT_TENSOR_USAGE_INPUT = 0 };

typedef struct {
    uint64_t rt_major, rt_minor, rt_patch, rt_maintenance;
    char rt_detail[128], git_hash[64];
} nrt_version_t;

// Runtimes before 2.30 end it after the two numbers.
typedef struct nrt_instance_info {
    uint32_t family, size;
    char arch_name[16], device_revision[8];
} nrt_instance_info_t;

// Never read dtype: its values were renumbered.
typedef struct {
    char name[256];
    unsigned usage;
    size_t size;
    unsigned dtype;
    uint32_t *shape;
    uint32_t ndim;
} nrt_tensor_info_t;

typedef struct nrt_tensor_info_array {
    uint64_t tensor_count;
    nrt_tensor_info_t tensor_array[];
} nrt_tensor_info_array_t;

NRT_STATUS nrt_init(unsigned framework, const char *framework_version, const char *adapter_version);
void nrt_close(void);
NRT_STATUS nrt_get_version(nrt_version_t *version, size_t size);
NRT_STATUS nrt_get_instance_info(nrt_instance_info_t *info, size_t size);
NRT_STATUS nrt_get_visible_nc_count(uint32_t *count);
NRT_STATUS nrt_get_visible_vnc_count(uint32_t *count);

NRT_STATUS nrt_tensor_allocate(unsigned placement, int core, size_t bytes, const char *name, nrt_tensor_t **tensor);
void nrt_tensor_free(nrt_tensor_t **tensor);
NRT_STATUS nrt_tensor_write(nrt_tensor_t *tensor, const void *host, size_t offset, size_t bytes);
NRT_STATUS nrt_tensor_read(const nrt_tensor_t *tensor, void *host, size_t offset, size_t bytes);
NRT_STATUS nrt_tensor_copy(const nrt_tensor_t *from, size_t from_offset, nrt_tensor_t *to, size_t to_offset, size_t bytes);
NRT_STATUS nrt_tensor_memset(nrt_tensor_t *tensor, uint64_t offset, int value, size_t bytes);

NRT_STATUS nrt_allocate_tensor_set(nrt_tensor_set_t **set);
void nrt_destroy_tensor_set(nrt_tensor_set_t **set);
NRT_STATUS nrt_add_tensor_to_tensor_set(nrt_tensor_set_t *set, const char *name, nrt_tensor_t *tensor);

NRT_STATUS nrt_load(const void *neff, size_t bytes, int32_t core, int32_t cores, nrt_model_t **model);
NRT_STATUS nrt_unload(nrt_model_t *model);
NRT_STATUS nrt_execute(nrt_model_t *model, const nrt_tensor_set_t *inputs, nrt_tensor_set_t *outputs);
NRT_STATUS nrt_get_model_tensor_info(nrt_model_t *model, nrt_tensor_info_array_t **info);
NRT_STATUS nrt_free_model_tensor_info(nrt_tensor_info_array_t *info);
