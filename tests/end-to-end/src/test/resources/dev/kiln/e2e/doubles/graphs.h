/* The graphs of the pretend GPUs: chains of nodes. An instance has a copy of its graph's. */

enum { MOST_NODES = 32 };

typedef struct node {
    void *function; /* null for a copy or a fill */
    unsigned dimensions[7];
    _Alignas(8) char arguments[128];
    size_t argument_bytes;
    enum kind to_kind, from_kind;
    void *to;
    const void *from; /* null for a fill */
    size_t bytes;
    unsigned pattern, width;
} node;

typedef struct chain {
    size_t count;
    void *source; /* an instance's graph */
    node nodes[MOST_NODES];
} chain;

static atomic_long instances, changes, replays, refusing;

/* For the test: how often a graph was instantiated, had a node changed, and was launched, since it last asked. */
long double_instances(long unused) { return atomic_exchange(&instances, 0); }
long double_changes(long unused) { return atomic_exchange(&changes, 0); }
long double_replays(long unused) { return atomic_exchange(&replays, 0); }
long double_refuse_graphs(long on) { return refusing = on; }

static chain *chain_of(enum kind kind, const void *handle) { return (chain *) use(kind, handle)->bytes; }

static int create_graph(void **graph, unsigned flags) {
    REQUIRE(flags == 0);
    chain_of(GRAPH, *graph = create(GRAPH, sizeof(chain)))->count = 0;
    return 0;
}

static int add_node(void **handle, void *graph, void *const *after, size_t count, node added) {
    chain *c = chain_of(GRAPH, graph);
    REQUIRE(c->count < MOST_NODES && (c->count ? count == 1 && *after == &c->nodes[c->count - 1] : count == 0));
    c->nodes[c->count] = added;
    *handle = &c->nodes[c->count++];
    return 0;
}

static node kernel_node(void *function, const unsigned dimensions[7], void **parameters, void **extra, void *const markers[3]) {
    node n = {.function = use(FUNCTION, function)};
    memcpy(n.dimensions, dimensions, sizeof n.dimensions);
    REQUIRE(!parameters && extra[0] == markers[0] && extra[2] == markers[1] && extra[4] == markers[2]);
    n.argument_bytes = *(size_t *) extra[3];
    REQUIRE(n.argument_bytes <= sizeof n.arguments);
    memcpy(n.arguments, extra[1], n.argument_bytes);
    return n;
}

static node fill_node(void *to, unsigned pattern, unsigned width, size_t count, size_t rows) {
    REQUIRE(rows == 1 && (width == 4 || pattern >> 8 * width == 0));
    return (node) {.to = to, .pattern = pattern, .width = width, .bytes = width * count};
}

static int instantiate(void **instance, void *graph, unsigned long long flags) {
    REQUIRE(flags == 0 && chain_of(GRAPH, graph)->count > 0);
    if (refusing) return UNNAMED_ERROR;
    chain *c = chain_of(INSTANCE, *instance = create(INSTANCE, sizeof(chain)));
    *c = *chain_of(GRAPH, graph);
    c->source = graph;
    instances++;
    return 0;
}

static int change_node(void *instance, void *handle, node changed) {
    chain *c = chain_of(INSTANCE, instance);
    size_t index = (node *) handle - chain_of(GRAPH, c->source)->nodes;
    REQUIRE(index < c->count && c->nodes[index].function == changed.function);
    c->nodes[index] = changed;
    changes++;
    return 0;
}

static int replay(void *instance, void *stream, void *const markers[3]) {
    chain *c = chain_of(INSTANCE, instance);
    use_stream(stream);
    for (node *n = c->nodes; n < c->nodes + c->count; n++) {
        void *extra[] = {markers[0], n->arguments, markers[1], &n->argument_bytes, markers[2]};
        if (n->function) run(use(FUNCTION, n->function), n->dimensions, NULL, extra, markers, 0);
        else if (n->from) copy(n->to_kind, n->to, n->from_kind, n->from, n->bytes, stream);
        else fill(n->to, &n->pattern, n->width, n->bytes / n->width, stream);
    }
    replays++;
    return lost;
}
