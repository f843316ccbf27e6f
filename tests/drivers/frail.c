// A Vulkan driver for tests: lavapipe, posing as an integrated GPU that is short of memory and can be lost.
//
// FRAIL_MIB is its memory. If a file named `lose` appears in the working folder, the next submission removes it and loses the device.
// If there is one named `refusals`, no device starts, and each try adds a line to it.

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, OUT_OF_DEVICE_MEMORY = -2, INITIALIZATION_FAILED = -3, DEVICE_LOST = -4 };
enum { INTEGRATED_GPU = 1, MOST_BLOCKS = 4096 };

// The first fields of Vulkan's structures.
typedef struct { uint32_t api, driver, vendor, device, type; } Properties;
typedef struct { uint32_t kind; void *next; Properties properties; } Properties2;
typedef struct { uint32_t kind; const void *next; uint64_t size; } AllocateInfo;
typedef void *(*Lookup)(void *owner, const char *name);

static struct {
    void (*properties)(void *, Properties *);
    void (*properties2)(void *, Properties2 *);
    int32_t (*start)(void *, const void *, const void *, void **);
    int32_t (*allocate)(void *, const AllocateInfo *, const void *, uint64_t *);
    void (*release)(void *, uint64_t, const void *);
    int32_t (*submit)(void *, uint32_t, const void *, uint64_t);
    Lookup in_device;
} real;

static struct { _Atomic uint64_t handle; uint64_t size; } blocks[MOST_BLOCKS];
static _Atomic uint64_t in_use;

static void *from_lavapipe(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

static void properties(void *adapter, Properties *out) {
    real.properties(adapter, out);
    out->type = INTEGRATED_GPU;
}

static void properties2(void *adapter, Properties2 *out) {
    real.properties2(adapter, out);
    out->properties.type = INTEGRATED_GPU;
}

static int32_t start(void *adapter, const void *info, const void *callbacks, void **device) {
    FILE *refusals = fopen("refusals", "r+");
    if (refusals == NULL) {
        return real.start(adapter, info, callbacks, device);
    }
    fseek(refusals, 0, SEEK_END);
    fputs("refused\n", refusals);
    fclose(refusals);
    return INITIALIZATION_FAILED;
}

static int32_t allocate(void *device, const AllocateInfo *info, const void *callbacks, uint64_t *handle) {
    if (in_use + info->size > strtoull(getenv("FRAIL_MIB"), NULL, 10) << 20) {
        return OUT_OF_DEVICE_MEMORY;
    }
    int32_t result = real.allocate(device, info, callbacks, handle);
    for (int slot = 0; result == SUCCESS && slot < MOST_BLOCKS; slot++) {
        uint64_t vacant = 0;
        if (atomic_compare_exchange_strong(&blocks[slot].handle, &vacant, *handle)) {
            blocks[slot].size = info->size;
            in_use += info->size;
            break;
        }
    }
    return result;
}

static void release(void *device, uint64_t handle, const void *callbacks) {
    for (int slot = 0; handle != 0 && slot < MOST_BLOCKS; slot++) {
        if (blocks[slot].handle == handle) {
            in_use -= blocks[slot].size;
            blocks[slot].handle = 0;
        }
    }
    real.release(device, handle, callbacks);
}

static int32_t submit(void *queue, uint32_t count, const void *work, uint64_t fence) {
    return remove("lose") == 0 ? DEVICE_LOST : real.submit(queue, count, work, fence);
}

static void *in_device(void *device, const char *name);

// Our function of that name in place of lavapipe's, if we have one.
static void *replaced(const char *name, void *theirs) {
    struct { const char *name; void *slot; void *ours; } table[] = {
        {"vkGetPhysicalDeviceProperties", &real.properties, properties},
        {"vkGetPhysicalDeviceProperties2", &real.properties2, properties2},
        {"vkGetPhysicalDeviceProperties2KHR", &real.properties2, properties2},
        {"vkCreateDevice", &real.start, start},
        {"vkAllocateMemory", &real.allocate, allocate},
        {"vkFreeMemory", &real.release, release},
        {"vkQueueSubmit", &real.submit, submit},
        {"vkGetDeviceProcAddr", &real.in_device, in_device},
    };
    for (size_t row = 0; theirs != NULL && row < sizeof table / sizeof *table; row++) {
        if (strcmp(name, table[row].name) == 0) {
            memcpy(table[row].slot, &theirs, sizeof theirs);
            return table[row].ours;
        }
    }
    return theirs;
}

static void *in_device(void *device, const char *name) {
    return replaced(name, real.in_device(device, name));
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    Lookup lookup = from_lavapipe(__func__);
    return replaced(name, lookup(instance, name));
}

int32_t vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    int32_t (*negotiate)(uint32_t *) = from_lavapipe(__func__);
    return negotiate(version);
}
