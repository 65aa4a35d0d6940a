package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.DeviceGraph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A C driver's graph. It is built node by node and not by capturing a stream, so nothing else in the process can spoil
 * it. A plug-in adds the layouts of its vendor's parameters.
 */
public abstract class NativeGraph implements DeviceGraph {
    /** Where the two sides of a copy lie. */
    protected enum Direction {
        TO_DEVICE,
        TO_HOST,
        ON_DEVICE
    }

    private static final int STRUCT_BYTES = 256;

    /** Calls on the graph's device. */
    protected final Calls calls;

    private final ArgumentPassing passing;
    private final MemorySegment struct = Arena.ofAuto().allocate(STRUCT_BYTES, Long.BYTES);
    private final MemorySegment scratch = Arena.ofAuto().allocate(DeviceContext.SCRATCH_BYTES, Long.BYTES);

    /** Holds the last node, as the list of the next one's dependencies. */
    private final MemorySegment last = Arena.ofAuto().allocate(JAVA_LONG);

    // Reused, so that a replay allocates nothing.
    private final long[] setArguments = new long[3];
    private final long[] launchArguments = new long[2];

    /** The nodes' handles live as long as this does, so it is kept beside its instance. */
    private final long graph;

    private long instance;

    /** Creates an empty graph. */
    protected NativeGraph(NativeContext context) {
        calls = context.calls;
        passing = context.passing;
        graph = calls.get(Call.GRAPH_CREATE, 0);
    }

    /** Writes a kernel node's parameters over zeros. The last two are those of the launch call. */
    protected abstract void describeLaunch(
            MemorySegment struct, long function, int[] grid, int[] block, int sharedBytes, long parameters, long extra);

    /** Returns the arguments of {@link Call#GRAPH_ADD_COPY} that follow the dependencies. They may use the zeroed struct. */
    protected abstract long[] describeCopy(MemorySegment struct, Direction direction, long to, long from, long bytes);

    /** Returns those of {@link Call#GRAPH_ADD_FILL} likewise. */
    protected abstract long[] describeFill(
            MemorySegment struct, long address, int pattern, int patternBytes, long count);

    @Override
    public final long addLaunch(
            long function, int[] grid, int[] block, int sharedBytes, MemorySegment arguments, int argumentBytes) {
        return add(Call.GRAPH_ADD_LAUNCH, launchStruct(function, grid, block, sharedBytes, arguments, argumentBytes));
    }

    @Override
    public final void addCopyToDevice(long deviceAddress, long hostAddress, long bytes) {
        add(Call.GRAPH_ADD_COPY, describeCopy(zeros(), Direction.TO_DEVICE, deviceAddress, hostAddress, bytes));
    }

    @Override
    public final void addCopyToHost(long hostAddress, long deviceAddress, long bytes) {
        add(Call.GRAPH_ADD_COPY, describeCopy(zeros(), Direction.TO_HOST, hostAddress, deviceAddress, bytes));
    }

    @Override
    public final void addCopyOnDevice(long to, long from, long bytes) {
        add(Call.GRAPH_ADD_COPY, describeCopy(zeros(), Direction.ON_DEVICE, to, from, bytes));
    }

    @Override
    public final void addFill(long address, int pattern, int patternBytes, long count) {
        int narrowed = pattern & (-1 >>> (Integer.SIZE - Byte.SIZE * patternBytes));
        add(Call.GRAPH_ADD_FILL, describeFill(zeros(), address, narrowed, patternBytes, count));
    }

    private long add(Call call, long... rest) {
        boolean first = last.get(JAVA_LONG, 0) == 0;
        long[] arguments =
                Arrays.copyOf(new long[] {graph, first ? 0 : last.address(), first ? 0 : 1}, 3 + rest.length);
        System.arraycopy(rest, 0, arguments, 3, rest.length);
        long node = calls.get(call, arguments);
        last.set(JAVA_LONG, 0, node);
        return node;
    }

    @Override
    public final void instantiate() {
        instance = calls.get(Call.GRAPH_INSTANTIATE, graph, 0);
    }

    @Override
    public final void setLaunch(
            long step,
            long function,
            int[] grid,
            int[] block,
            int sharedBytes,
            MemorySegment arguments,
            int argumentBytes) {
        setArguments[0] = instance;
        setArguments[1] = step;
        setArguments[2] = launchStruct(function, grid, block, sharedBytes, arguments, argumentBytes);
        calls.run(Call.GRAPH_SET_LAUNCH, setArguments);
    }

    private long launchStruct(
            long function, int[] grid, int[] block, int sharedBytes, MemorySegment arguments, int argumentBytes) {
        long parameters = passing.parameterList(function, arguments);
        long extra = parameters != 0 ? 0 : passing.options(arguments, argumentBytes, scratch);
        describeLaunch(zeros(), function, grid, block, sharedBytes, parameters, extra);
        return struct.address();
    }

    private MemorySegment zeros() {
        return struct.fill((byte) 0);
    }

    @Override
    public final void launch(long stream) {
        launchArguments[0] = instance;
        launchArguments[1] = stream;
        calls.run(Call.GRAPH_LAUNCH, launchArguments);
    }

    @Override
    public final void close() {
        if (instance != 0) {
            calls.release(Call.GRAPH_DESTROY_INSTANCE, instance);
        }
        calls.release(Call.GRAPH_DESTROY, graph);
    }
}
