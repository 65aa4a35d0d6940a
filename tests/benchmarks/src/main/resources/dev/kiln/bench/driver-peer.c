/* The driver API from C, as the peer of Kiln's launch, graph, copy and JIT benchmarks. Prints lines of a label and seconds. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(call) check(call, #call)
enum { BATCH = 200, BATCHES = 50, COPY_BYTES = 256 << 20 };

static void check(CUresult result, const char *call) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", call, result);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static CUstream open_stream(CUdevice device) {
    CUcontext context;
    CUstream stream;
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

static CUfunction kernel;
static CUdeviceptr x, y;
static float a = 2;
static void *saxpy[] = {&a, &x, &y};

static void load(const char *cubin) {
    CUmodule module;
    CHECK(cuModuleLoad(&module, cubin));
    CHECK(cuModuleGetFunction(&kernel, module, "saxpy"));
    CHECK(cuMemAlloc(&x, 128));
    CHECK(cuMemAlloc(&y, 128));
}

static void launch(CUstream stream, const char *cubin) {
    load(cubin);
    for (int wait = 0; wait < 2; wait++) {
        for (int batch = -20; batch < BATCHES; batch++) {
            double start = now();
            for (int i = 0; i < BATCH; i++) {
                CHECK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, stream, saxpy, NULL));
                if (wait) CHECK(cuStreamSynchronize(stream));
            }
            double each = (now() - start) / BATCH;
            CHECK(cuStreamSynchronize(stream));
            if (batch >= 0) printf("%s %g\n", wait ? "wait" : "launch", each);
        }
    }
}

static void graph(CUstream stream, const char *cubin) {
    CUgraph graph;
    CUgraphExec instance;
    load(cubin);
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int i = 0; i < BATCH; i++) CHECK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, stream, saxpy, NULL));
    CHECK(cuStreamEndCapture(stream, &graph));
    CHECK(cuGraphInstantiate(&instance, graph, 0));
    for (int replay = -200; replay < 200; replay++) {
        double start = now();
        CHECK(cuGraphLaunch(instance, stream));
        CHECK(cuStreamSynchronize(stream));
        if (replay >= 0) printf("graph %g\n", now() - start);
    }
}

static void copy(CUstream stream) {
    static const char *labels[] = {"pinned-in", "pinned-out", "pageable-in", "pageable-out"};
    CUdeviceptr buffer;
    void *hosts[2] = {NULL, malloc(COPY_BYTES)};
    CHECK(cuMemAlloc(&buffer, COPY_BYTES));
    CHECK(cuMemAllocHost(&hosts[0], COPY_BYTES));
    for (int kind = 0; kind < 4; kind++) {
        void *host = memset(hosts[kind / 2], 1, COPY_BYTES);
        for (int i = -5; i < 15; i++) {
            double start = now();
            CHECK(kind % 2 ? cuMemcpyDtoHAsync(host, buffer, COPY_BYTES, stream)
                           : cuMemcpyHtoDAsync(buffer, host, COPY_BYTES, stream));
            CHECK(cuStreamSynchronize(stream));
            if (i >= 0) printf("%s %g\n", labels[kind], now() - start);
        }
    }
}

/* What a compiler with no context of its own does for each module. */
static void jit(CUdevice device, const char *ptx) {
    for (int i = -1; i < 7; i++) {
        CUcontext context;
        CUlinkState link;
        void *cubin;
        size_t size;
        double start = now();
#if CUDA_VERSION >= 13000
        CHECK(cuCtxCreate(&context, NULL, 0, device));
#else
        CHECK(cuCtxCreate(&context, 0, device));
#endif
        CHECK(cuLinkCreate(0, NULL, NULL, &link));
        CHECK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, ptx, 0, NULL, NULL));
        CHECK(cuLinkComplete(link, &cubin, &size));
        CHECK(cuLinkDestroy(link));
        CHECK(cuCtxDestroy(context));
        if (i >= 0) printf("jit %g\n", now() - start);
    }
}

int main(int count, char **arguments) {
    CUdevice device;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    if (count == 3 && !strcmp(arguments[1], "launch")) {
        launch(open_stream(device), arguments[2]);
    } else if (count == 3 && !strcmp(arguments[1], "graph")) {
        graph(open_stream(device), arguments[2]);
    } else if (count == 3 && !strcmp(arguments[1], "jit")) {
        jit(device, arguments[2]);
    } else {
        copy(open_stream(device));
    }
    return 0;
}
