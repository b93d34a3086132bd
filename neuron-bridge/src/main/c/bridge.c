// The native methods of Nrt.java. Each returns at once after raising an exception, having freed what it took.
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpudyno_neuron_runtime_Nrt.h"
#include "loops.h"

#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_gpudyno_neuron_runtime_Nrt_##name(JNIEnv *env, jclass nrt_class, ##__VA_ARGS__)
#define POINTER(handle) ((void *)(intptr_t)(handle))
#define HANDLE(pointer) ((jlong)(intptr_t)(pointer))
#define SUCCEEDS(function, ...) succeeded(env, "nrt_" #function, nrt.function(__VA_ARGS__))

enum { PAGE_BYTES = 4096, OLD_INSTANCE_INFO_BYTES = 8 };

static void raise_error(JNIEnv *env, const char *class_name, const char *message) {
    jclass type = (*env)->FindClass(env, class_name);
    if (type) (*env)->ThrowNew(env, type, message);
}

static bool lane_succeeded(JNIEnv *env, const char *function, NRT_STATUS status, jint lane) {
    if (status == NRT_SUCCESS) return true;
    jclass type = (*env)->FindClass(env, "gpudyno/neuron/runtime/NrtException");
    jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(Ljava/lang/String;II)V") : NULL;
    jstring name = constructor ? (*env)->NewStringUTF(env, function) : NULL;
    jobject exception = name ? (*env)->NewObject(env, type, constructor, name, (jint)status, lane) : NULL;
    if (exception) (*env)->Throw(env, exception);
    return false;
}

static bool succeeded(JNIEnv *env, const char *function, NRT_STATUS status) {
    return lane_succeeded(env, function, status, 0);
}

NATIVE(void, open, jstring path) {
    const char *text = (*env)->GetStringUTFChars(env, path, NULL);
    if (!text) return;
    const char *failure = open_library(text);
    if (failure) raise_error(env, "java/lang/UnsatisfiedLinkError", failure);
    (*env)->ReleaseStringUTFChars(env, path, text);
}

NATIVE(jboolean, standIn) { return nrt.stand_in; }

NATIVE(void, setVariable, jstring name, jstring value) {
    const char *name_text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!name_text) return;
    const char *value_text = (*env)->GetStringUTFChars(env, value, NULL);
    if (value_text) {
        if (*value_text ? setenv(name_text, value_text, 1) : unsetenv(name_text)) {
            raise_error(env, "java/lang/IllegalArgumentException", name_text);
        }
        (*env)->ReleaseStringUTFChars(env, value, value_text);
    }
    (*env)->ReleaseStringUTFChars(env, name, name_text);
}

NATIVE(jstring, version) {
    nrt_version_t version = {0};
    if (!SUCCEEDS(get_version, &version, sizeof version)) return NULL;
    char text[64];
    snprintf(text, sizeof text, "%lu.%lu.%lu", version.rt_major, version.rt_minor, version.rt_patch);
    return (*env)->NewStringUTF(env, text);
}

NATIVE(void, init) { SUCCEEDS(init, NRT_FRAMEWORK_TYPE_NO_FW, "", ""); }

NATIVE(void, close) { nrt.close(); }

NATIVE(jint, visibleCores) {
    uint32_t count = 0;
    SUCCEEDS(get_visible_vnc_count, &count);
    return (jint)count;
}

NATIVE(jint, family) {
    nrt_instance_info_t info = {0};
    bool known = nrt.get_instance_info && (nrt.get_instance_info(&info, sizeof info) == NRT_SUCCESS ||
                                           nrt.get_instance_info(&info, OLD_INSTANCE_INFO_BYTES) == NRT_SUCCESS);
    return known ? (jint)info.family : 0;
}

NATIVE(jboolean, runOn, jlongArray mask) {
    jlong *words = (*env)->GetLongArrayElements(env, mask, NULL);
    if (!words) return false;
    int error = sched_setaffinity(0, (size_t)(*env)->GetArrayLength(env, mask) * sizeof *words, (cpu_set_t *)words);
    (*env)->ReleaseLongArrayElements(env, mask, words, JNI_ABORT);
    return !error;
}

NATIVE(jobject, allocateHost, jint bytes) {
    void *memory;
    if (posix_memalign(&memory, PAGE_BYTES, (size_t)bytes)) return NULL;
    memset(memory, 0, (size_t)bytes);
    jobject buffer = (*env)->NewDirectByteBuffer(env, memory, bytes);
    if (!buffer) free(memory);
    return buffer;
}

NATIVE(void, freeHost, jobject buffer) { free((*env)->GetDirectBufferAddress(env, buffer)); }

NATIVE(jlong, allocate, jint core, jlong bytes) {
    nrt_tensor_t *tensor = NULL;
    SUCCEEDS(tensor_allocate, NRT_TENSOR_PLACEMENT_DEVICE, core, (size_t)bytes, "gpudyno", &tensor);
    return HANDLE(tensor);
}

NATIVE(void, free, jlong handle) {
    nrt_tensor_t *tensor = POINTER(handle);
    nrt.tensor_free(&tensor);
}

NATIVE(void, write, jlong tensor, jlong offset, jobject host) {
    SUCCEEDS(tensor_write, POINTER(tensor), (*env)->GetDirectBufferAddress(env, host), (size_t)offset,
             (size_t)(*env)->GetDirectBufferCapacity(env, host));
}

NATIVE(void, read, jlong tensor, jlong offset, jobject host) {
    SUCCEEDS(tensor_read, POINTER(tensor), (*env)->GetDirectBufferAddress(env, host), (size_t)offset,
             (size_t)(*env)->GetDirectBufferCapacity(env, host));
}

NATIVE(void, set, jlong tensor, jlong bytes, jint value) {
    SUCCEEDS(tensor_memset, POINTER(tensor), 0, value, (size_t)bytes);
}

NATIVE(jlong, load, jbyteArray neff, jint core) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, neff, NULL);
    if (!bytes) return 0;
    nrt_model_t *model = NULL;
    NRT_STATUS status = nrt.load(bytes, (size_t)(*env)->GetArrayLength(env, neff), core, -1, &model);
    (*env)->ReleaseByteArrayElements(env, neff, bytes, JNI_ABORT);
    succeeded(env, "nrt_load", status);
    return HANDLE(model);
}

NATIVE(void, unload, jlong model) { SUCCEEDS(unload, POINTER(model)); }

NATIVE(jobjectArray, ports, jlong model) {
    jclass type = (*env)->FindClass(env, "gpudyno/neuron/runtime/Port");
    jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(Ljava/lang/String;ZJ)V") : NULL;
    nrt_tensor_info_array_t *info = NULL;
    if (!constructor || !SUCCEEDS(get_model_tensor_info, POINTER(model), &info)) return NULL;
    jobjectArray ports = (*env)->NewObjectArray(env, (jsize)info->tensor_count, type, NULL);
    for (uint64_t index = 0; ports && index < info->tensor_count; index++) {
        const nrt_tensor_info_t *tensor = &info->tensor_array[index];
        char text[sizeof tensor->name + 1] = "";
        memcpy(text, tensor->name, sizeof tensor->name);
        jstring name = (*env)->NewStringUTF(env, text);
        jboolean input = tensor->usage == NRT_TENSOR_USAGE_INPUT;
        jobject port = name ? (*env)->NewObject(env, type, constructor, name, input, (jlong)tensor->size) : NULL;
        if (!port) break;
        (*env)->SetObjectArrayElement(env, ports, (jsize)index, port);
        (*env)->DeleteLocalRef(env, port);
        (*env)->DeleteLocalRef(env, name);
    }
    nrt.free_model_tensor_info(info);
    return ports;
}

NATIVE(jlong, createSet) {
    nrt_tensor_set_t *set = NULL;
    SUCCEEDS(allocate_tensor_set, &set);
    return HANDLE(set);
}

NATIVE(void, destroySet, jlong handle) {
    nrt_tensor_set_t *set = POINTER(handle);
    nrt.destroy_tensor_set(&set);
}

NATIVE(void, addToSet, jlong set, jstring name, jlong tensor) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!text) return;
    NRT_STATUS status = nrt.add_tensor_to_tensor_set(POINTER(set), text, POINTER(tensor));
    (*env)->ReleaseStringUTFChars(env, name, text);
    succeeded(env, "nrt_add_tensor_to_tensor_set", status);
}

NATIVE(jdouble, timeCopies, jlong from, jlong to, jobject host, jlong bytes, jlong copies) {
    double seconds;
    void *memory = host ? (*env)->GetDirectBufferAddress(env, host) : NULL;
    succeeded(env, !from ? "nrt_tensor_write" : !to ? "nrt_tensor_read" : "nrt_tensor_copy",
              time_copies(POINTER(from), POINTER(to), memory, (size_t)bytes, copies, &seconds));
    return seconds;
}

static jdoubleArray times_of(JNIEnv *env, const struct lane *lanes, jsize count) {
    for (jsize index = 0; index < count; index++) {
        if (!lane_succeeded(env, "nrt_execute", lanes[index].status, index)) return NULL;
    }
    jdoubleArray times = (*env)->NewDoubleArray(env, count);
    for (jsize index = 0; times && index < count && !(*env)->ExceptionCheck(env); index++) {
        (*env)->SetDoubleArrayRegion(env, times, index, 1, &lanes[index].seconds);
    }
    return times;
}

NATIVE(jdoubleArray, timeExecutions, jlongArray handles, jlong executions, jdouble seconds) {
    jsize count = (*env)->GetArrayLength(env, handles) / 3;
    jlong *given = (*env)->GetLongArrayElements(env, handles, NULL);
    if (!given) return NULL;
    struct lane *lanes = calloc((size_t)count, sizeof *lanes);
    for (jsize index = 0; lanes && index < count; index++) {
        const jlong *own = given + 3 * index;
        lanes[index] = (struct lane){.model = POINTER(own[0]), .inputs = POINTER(own[1]), .outputs = POINTER(own[2])};
    }
    (*env)->ReleaseLongArrayElements(env, handles, given, JNI_ABORT);

    jdoubleArray times = NULL;
    if (!lanes || time_executions(lanes, (size_t)count, executions, seconds)) {
        raise_error(env, "java/lang/OutOfMemoryError", "cannot start a thread for each core");
    } else {
        times = times_of(env, lanes, count);
    }
    free(lanes);
    return times;
}
