/* Two pretend GPUs, shared by the test doubles of libcuda and libamdhip64. Work is done at once, in host memory.
 * A misuse ends the process with the broken condition. Handles are heap addresses, so a narrowed one is caught. */
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition) \
    ((condition) ? (void) 0 : (dprintf(2, "%s: violated: %s\n", __func__, #condition), _exit(70)))

enum { DEVICES = 2, NO_DEVICE = -1, STATIC_SHARED = 1024, UNNAMED_ERROR = 4242, UNNAMED_ERROR_BYTES = 12345 };
#define TOTAL_MEMORY (40ull << 30)
#define FREE_MEMORY (39ull << 30)

enum { GLOBAL_MODE = 0, RELAXED_MODE = 2, PER_THREAD = 2 };

enum kind { MEMORY, PINNED, STREAM, EVENT, MODULE, FUNCTION, LINK, GRAPH, INSTANCE };

typedef struct object {
    struct object *next, *module;
    enum kind kind;
    int device;
    char *bytes;
    size_t size;
    int timed, pending;  /* events */
    void *stream;        /* where an event was last recorded */
    int allowed_shared;  /* functions */
    const void *image;   /* modules */
    char name[16];       /* a function's name, or the start of a module's image */
} object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static object *objects;
static __thread int current = FIRST_CURRENT;
static __thread long context_calls;
static atomic_int lost;
static __thread int capture_mode = GLOBAL_MODE;
static void *_Atomic captured;
static atomic_long spoiled;

/* For the test: what another library would do and see. */
long double_current(long unused) { return current; }
long double_make_current(long device) { return current = device; }
long double_context_calls(long unused) { return context_calls; }
long double_capture_mode(long unused) { return capture_mode; }
/* Begins a global capture of a stream, or with 0 ends it. Returns how many calls spoiled the last one. */
long double_capture(long stream) {
    captured = (void *) stream;
    return atomic_exchange(&spoiled, 0);
}
/* Lets every event be reached. */
long double_finish(long unused) {
    for (object *o = objects; o; o = o->next) o->pending = 0;
    return 0;
}
long double_live(long unused) {
    long count = 0;
    for (object *o = objects; o; o = o->next) count++;
    return count;
}

/* A call that a capture forbids on every thread which has not relaxed its mode. */
static void unsafe(void) {
    if (captured && capture_mode != RELAXED_MODE) spoiled++;
}

static int exchange_mode(int mode) {
    int previous = capture_mode;
    capture_mode = mode;
    return previous;
}

static void *create(enum kind kind, size_t size) {
    REQUIRE(current != NO_DEVICE);
    unsafe();
    object *o = calloc(1, sizeof *o);
    *o = (object) {.kind = kind, .device = current, .size = size, .bytes = aligned_alloc(256, (size | 255) + 1)};
    pthread_mutex_lock(&lock);
    o->next = objects;
    objects = o;
    pthread_mutex_unlock(&lock);
    return o;
}

/* Finds a live object by its handle, or by a range of its bytes. */
static object *find(enum kind kind, const void *key, size_t size) {
    pthread_mutex_lock(&lock);
    object *o = objects;
    const char *at = key;
    while (o && !(o->kind == kind && (size ? at >= o->bytes && at + size <= o->bytes + o->size : key == o))) o = o->next;
    pthread_mutex_unlock(&lock);
    REQUIRE(o);
    return o;
}

static object *use(enum kind kind, const void *handle) {
    object *o = find(kind, handle, 0);
    REQUIRE(o->device == current);
    return o;
}

/* The handles up to 2 are the current device's default streams. */
static int use_stream(const void *handle) {
    REQUIRE((uintptr_t) handle > PER_THREAD ? use(STREAM, handle) != NULL : current != NO_DEVICE);
    return 1;
}

/* HIP reads the stream that recorded an event. */
static object *read_event(const void *handle) {
    object *event = use(EVENT, handle);
    use_stream(event->stream);
    return event;
}

/* A per-thread stream ends with its thread, so its events serve only for an immediate wait by another stream. */
static object *ask_event(const void *handle) {
    object *event = read_event(handle);
    REQUIRE(event->stream != (void *) PER_THREAD);
    unsafe();
    if (captured && event->stream == captured) spoiled++;
    return event;
}

static int synchronize_stream(const void *handle) {
    use_stream(handle);
    unsafe();
    if (captured && handle == captured) spoiled++;
    return lost;
}

static void *range(enum kind kind, const void *address, size_t size) {
    REQUIRE(size > 0 && find(kind, address, size)->device == current);
    return (void *) address;
}

static int destroy(object *gone) {
    REQUIRE(gone->device == current);
    unsafe();
    pthread_mutex_lock(&lock);
    for (object **link = &objects; *link;) {
        object *o = *link;
        if (o == gone || o->module == gone) {
            *link = o->next;
            free(o->bytes);
            if (o != gone) free(o);
        } else {
            link = &o->next;
        }
    }
    pthread_mutex_unlock(&lock);
    free(gone);
    return lost;
}

static int allocate(enum kind kind, void **address, size_t size, int out_of_memory) {
    REQUIRE(size > 0);
    if (size == UNNAMED_ERROR_BYTES) return UNNAMED_ERROR;
    if (size > FREE_MEMORY) return out_of_memory;
    *address = ((object *) create(kind, size))->bytes;
    return 0;
}

static int release(enum kind kind, void *address) {
    object *o = find(kind, address, 1);
    REQUIRE(o->bytes == address);
    return destroy(o);
}

static int copy(enum kind to_kind, void *to, enum kind from_kind, const void *from, size_t size, void *stream) {
    use_stream(stream);
    memcpy(range(to_kind, to, size), range(from_kind, from, size), size);
    return lost;
}

static int fill(void *to, const void *pattern, size_t width, size_t count, void *stream) {
    use_stream(stream);
    char *bytes = range(MEMORY, to, width * count);
    for (size_t i = 0; i < count; i++) memcpy(bytes + i * width, pattern, width);
    return lost;
}

static void *create_event(int timed) {
    object *event = create(EVENT, 0);
    event->timed = timed;
    return event;
}

/* An event is reached only once something waits for it. */
static int record(void *event, void *stream) {
    use_stream(stream);
    use(EVENT, event)->pending = 1;
    use(EVENT, event)->stream = stream;
    return lost;
}

static int elapsed(float *millis, void *start, void *end) {
    REQUIRE(start != end && ask_event(start)->timed && ask_event(end)->timed);
    *millis = 1.5f;
    return 0;
}

static void *load(const void *image) {
    object *module = create(MODULE, 0);
    module->image = image;
    memcpy(module->name, image, sizeof module->name);
    return module;
}

static int unload(void *handle) {
    object *module = use(MODULE, handle);
    REQUIRE(memcmp(module->name, module->image, sizeof module->name) == 0);
    return destroy(module);
}

static void *function(void *module, const char *name) {
    object *f = create(FUNCTION, 0);
    f->module = use(MODULE, module);
    f->allowed_shared = 48 * 1024 - STATIC_SHARED;
    snprintf(f->name, sizeof f->name, "%s", name);
    return f;
}

/* Every module has one global: int counter[3]. */
static int global(void **address, size_t *size, void *module, const char *name, int not_found) {
    if (strcmp(name, "counter") != 0) return not_found;
    object *memory = create(MEMORY, *size = 12);
    memory->module = use(MODULE, module);
    *address = memory->bytes;
    return 0;
}

/* check(i32 site, fault) fails that check, unless it is 0.
 * echo(ptr out, i8, i64, i16, f64, i8) writes the seven dimensions, and at 32 its other arguments, as longs.
 * wide(ptr out, 64 bytes aligned to 64) writes those bytes. fault() loses the device. Any other does nothing. */
static void run(object *f, const unsigned dimensions[7], void **parameters, void **extra, void *const markers[3], int fault) {
    if (strcmp(f->name, "echo") == 0) {
        struct arguments { char *out; int8_t a; int64_t b; int16_t c; double d; int8_t e; };
        REQUIRE(!parameters && extra[0] == markers[0] && extra[2] == markers[1] && extra[4] == markers[2]);
        REQUIRE(*(size_t *) extra[3] == offsetof(struct arguments, e) + 1);
        struct arguments *in = extra[1];
        int64_t values[] = {in->a, in->b, in->c, (int64_t) in->d, in->e};
        memcpy(range(MEMORY, in->out, 72), dimensions, 28);
        memcpy(in->out + 32, values, sizeof values);
    } else if (strcmp(f->name, "check") == 0) {
        struct arguments { int32_t site; int32_t *fault; } *in = extra[1];
        if (in->site) *(int32_t *) range(PINNED, in->fault, 4) = in->site;
    } else if (strcmp(f->name, "wide") == 0) {
        REQUIRE(parameters && !extra);
        memcpy(range(MEMORY, *(void **) parameters[0], 64), parameters[1], 64);
    } else if (strncmp(f->name, "Product_", 8) == 0) {
        /* Three memrefs of seven words each, the fault record, and two tensor maps. */
        REQUIRE(parameters && !extra);
        char *out = range(MEMORY, *(void **) parameters[15], 256);
        for (int i = 0; i < 2; i++) {
            REQUIRE(((int32_t *) parameters[22 + i])[32] == 1);
            memcpy(out + 128 * i, parameters[22 + i], 128);
        }
    } else if (strcmp(f->name, "none") == 0 || strcmp(f->name, "fault") == 0) {
        REQUIRE(!parameters && !extra);
        if (strcmp(f->name, "fault") == 0) lost = fault;
    }
}
