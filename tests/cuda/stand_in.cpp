// A stand-in for CUDA's three libraries, so that the real program can run its GPU paths on a host.
// Kernels are the real source, one thread at a time; cuSOLVER is LAPACK. Its speed means nothing.
//
// It aborts on what a GPU would punish: no current context, a host pointer given as a device's, a copy
// or a launch that leaves its buffer, and a short workspace. STAND_IN_FAULT=FUNCTION:N makes that
// function fail from its Nth call, where `info` stands for cuSOLVER's result code.

#include <sys/mman.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#define __global__
#define __device__
static struct { unsigned x; } blockIdx, blockDim, threadIdx;
#include "../../kernels/modes.cu"

namespace {

constexpr size_t PAGE = 1 << 16;
constexpr int LAUNCH_FAILED = 719;

// Never destroyed, since a thread may still be rendering as the process ends.
auto& turn = *new std::mutex;
auto& buffers = *new std::map<char*, size_t>;
auto& calls = *new std::map<std::string, int>;
thread_local void* current = nullptr;
int handle;

#define NEED(condition) \
    if (!(condition)) std::fprintf(stderr, "%s needs %s\n", __func__, #condition), std::abort()
#define ENTER(code)                   \
    std::lock_guard<std::mutex> held(turn); \
    if (fails(__func__)) return code
#define ENTER_CONTEXT(code) \
    ENTER(code);            \
    NEED(current)

bool fails(const std::string& function) {
    const char* fault = std::getenv("STAND_IN_FAULT");
    return fault && std::string(fault).rfind(function + ":", 0) == 0 &&
           ++calls[function] >= std::atoi(fault + function.size() + 1);
}

bool is_on_device(const void* address, size_t bytes) {
    auto after = buffers.upper_bound((char*)address);
    if (after == buffers.begin()) return false;
    const auto [start, size] = *--after;
    return (char*)address + bytes <= start + size;
}

size_t in_pages(size_t bytes) { return (bytes + PAGE - 1) / PAGE * PAGE; }

using Kernel = std::function<void(unsigned, unsigned, void**)>;

template <typename T>
T argument(void* place) {
    if constexpr (std::is_pointer_v<T>) NEED(is_on_device(*(T*)place, 0));
    return *(T*)place;
}

// Threads run last first, which would show a kernel that relied on their order.
template <typename... T, size_t... I>
Kernel on_host(void (*kernel)(T...), std::index_sequence<I...>) {
    return [kernel](unsigned blocks, unsigned threads, void** places) {
        const std::tuple<T...> arguments{argument<T>(places[I])...};
        for (blockDim.x = threads, blockIdx.x = blocks; blockIdx.x-- > 0;) {
            for (threadIdx.x = threads; threadIdx.x-- > 0;) std::apply(kernel, arguments);
        }
    };
}

template <typename... T>
Kernel on_host(void (*kernel)(T...)) {
    return on_host(kernel, std::index_sequence_for<T...>{});
}

#define NAMED(kernel) {#kernel, on_host(kernel)}
auto& kernels = *new std::map<std::string, Kernel>{
    NAMED(spread), NAMED(gather), NAMED(leap),     NAMED(sample),
    NAMED(total),  NAMED(coast),  NAMED(convolve), NAMED(push),
};

int workspace(int n) { return 1 + 6 * n + 2 * n * n; }

}  // namespace

extern "C" {

int cuInit(unsigned) { ENTER(100); return 0; }
int cuDriverGetVersion(int* version) { *version = 12000; return 0; }
int cuGetErrorString(int, const char** text) { *text = "as the test asked"; return 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int) { *device = 0; return 0; }
int cuDeviceGetName(char* name, int size, int) { std::snprintf(name, size, "host stand-in"); return 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int) { *bytes = 1 << 30; return 0; }
// Compute capability 9.0, with memory pools.
int cuDeviceGetAttribute(int* value, int which, int) { *value = which == 75 ? 9 : which == 115; return 0; }
int cuDevicePrimaryCtxRetain(void** context, int) { *context = &handle; return 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxGetCurrent(void** context) { *context = current; return 0; }
int cuCtxSetCurrent(void* context) { current = context; return 0; }
int cuStreamCreate(void** stream, unsigned) { ENTER_CONTEXT(2); *stream = &handle; return 0; }
int cuStreamDestroy_v2(void*) { return 0; }
int cuStreamSynchronize(void*) { ENTER_CONTEXT(LAUNCH_FAILED); return 0; }
int cuModuleLoadData(void** module, const void*) { ENTER_CONTEXT(209); *module = &handle; return 0; }
int cuModuleUnload(void*) { return 0; }
int cuModuleGetFunction(Kernel** kernel, void*, const char* name) { *kernel = &kernels.at(name); return 0; }

// Each buffer starts as NaNs, and ends against a page that cannot be touched.
int cuMemAllocAsync(char** address, size_t bytes, void*) {
    ENTER_CONTEXT(2);
    NEED(bytes > 0);
    const size_t usable = in_pages(bytes);
    char* pages = (char*)mmap(0, usable + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    NEED(pages != MAP_FAILED && mprotect(pages + usable, PAGE, PROT_NONE) == 0);
    *address = (char*)std::memset(pages + usable - bytes, 0xff, bytes);
    buffers[*address] = bytes;
    return 0;
}

int cuMemFreeAsync(char* address, void*) {
    ENTER(1);
    const size_t bytes = buffers.at(address), usable = in_pages(bytes);
    buffers.erase(address);
    return munmap(address + bytes - usable, usable + PAGE);
}

int cuMemsetD8Async(void* to, unsigned char value, size_t bytes, void*) {
    ENTER_CONTEXT(LAUNCH_FAILED);
    NEED(bytes > 0 && is_on_device(to, bytes));
    std::memset(to, value, bytes);
    return 0;
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, void*) {
    ENTER_CONTEXT(LAUNCH_FAILED);
    NEED(is_on_device(to, bytes) && !is_on_device(from, 0));
    std::memcpy(to, from, bytes);
    return 0;
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, void*) {
    ENTER_CONTEXT(LAUNCH_FAILED);
    NEED(is_on_device(from, bytes) && !is_on_device(to, 0));
    std::memcpy(to, from, bytes);
    return 0;
}

int cuLaunchKernel(
    Kernel* kernel, unsigned blocks, unsigned y, unsigned z, unsigned threads, unsigned rows,
    unsigned layers, unsigned, void*, void** arguments, void**
) {
    ENTER_CONTEXT(LAUNCH_FAILED);
    NEED(blocks > 0 && threads <= 1024 && y * z * rows * layers == 1);
    (*kernel)(blocks, threads, arguments);
    return 0;
}

int nvrtcVersion(int* major, int* minor) { *major = 12, *minor = 0; return 0; }
int nvrtcGetNumSupportedArchs(int* count) { *count = 1; return 0; }
int nvrtcGetSupportedArchs(int* architectures) { *architectures = 90; return 0; }
int nvrtcCreateProgram(void** program, const char*, const char*, int, void*, void*) { *program = &handle; return 0; }
int nvrtcCompileProgram(void*, int, void*) { return 0; }
int nvrtcGetCUBINSize(void*, size_t* size) { *size = 1; return 0; }
int nvrtcGetCUBIN(void*, char*) { return 0; }
int nvrtcDestroyProgram(void**) { return 0; }

int cusolverGetProperty(int, int* major) { *major = 11; return 0; }
int cusolverDnCreate(void** solver) { ENTER_CONTEXT(1); *solver = &handle; return 0; }
int cusolverDnDestroy(void*) { ENTER_CONTEXT(1); return 0; }
int cusolverDnSetStream(void*, void*) { return 0; }

int cusolverDnDsygvd_bufferSize(void*, int, int, int, int n, void*, int, void*, int, void*, int* doubles) {
    *doubles = workspace(n);
    return 0;
}

void dsygvd_(
    int*, const char*, const char*, int*, double*, int*, double*, int*, double*, double*, int*, int*,
    int*, int*, size_t, size_t
);

int cusolverDnDsygvd(
    void*, int type, int with_vectors, int is_upper, int n, double* a, int lda, double* b, int ldb,
    double* values, double* work, int doubles, int* info
) {
    ENTER_CONTEXT(6);
    NEED(is_on_device(a, 8ul * lda * n) && is_on_device(b, 8ul * ldb * n) && is_on_device(values, 8 * n));
    NEED(doubles >= workspace(n) && is_on_device(work, 8ul * doubles) && is_on_device(info, 4));
    int integers = 3 + 5 * n;
    std::vector<int> more(integers);
    const char *job = with_vectors ? "V" : "N", *side = is_upper ? "U" : "L";
    dsygvd_(&type, job, side, &n, a, &lda, b, &ldb, values, work, &doubles, more.data(), &integers, info, 1, 1);
    if (fails("info")) *info = n + 1;
    return 0;
}

}  // extern "C"
