package dev.kiln.jvm.device;

import dev.kiln.jvm.bytecode.Reach;
import dev.kiln.jvm.copy.CopyLoader;
import dev.kiln.jvm.data.Arguments;
import dev.kiln.jvm.data.Instances;
import dev.kiln.jvm.data.World;
import dev.kiln.jvm.schedule.Job;
import dev.kiln.jvm.schedule.Triple;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Initializers;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A kernel's method, for one shape of its arguments. Safe for many threads. */
final class Program {
    private final World own;
    private final Method method;
    private final Arguments arguments;
    private final KernelSignature signature;
    private final Job.Tracking tracking;
    private final Set<Class<?>> classes;

    /** Whether a store of null to device memory is likely enough to check each store, at its line. */
    private final boolean checksStores;

    /** By world, the method as one that takes its arguments in an array. It also keeps copies from being collected. */
    private final Map<World, MethodHandle> entries = new ConcurrentHashMap<>();

    /** @param number its place among the kernels of its module */
    Program(World own, Method method, List<String> shapes, int number) {
        this.own = own;
        this.method = method;
        arguments = new Arguments(own, method, shapes);
        var reach = new Reach(own, method, shapes);
        tracking = reach.needsRewriting()
                ? Job.Tracking.REWRITTEN
                : reach.meets() ? Job.Tracking.STACK : Job.Tracking.BARRIERS;
        checksStores = reach.mayStoreNull() && (arguments.hasArrayOfRecords() || reach.sharesRecords());
        classes = reach.classes();
        Map<String, String> properties = new HashMap<>(arguments.signature().properties());
        reach.requiredBlock().ifPresent(block -> properties.put(KernelSignature.REQUIRED_BLOCK, block));
        // The numbers in a lambda's name are left out, as on other devices.
        String name = method.getDeclaringClass().getName() + "#"
                + method.getName().replaceFirst("^(lambda\\$[^$]*)\\$.*", "$1");
        signature = KernelSignature.of("kernel" + number, arguments.signature().parameters())
                .withName(name)
                .withProperties(properties);
    }

    KernelSignature signature() {
        return signature;
    }

    /** Makes the objects and the arrays of a launch from its packed arguments. */
    Job prepare(MemorySegment packed, Triple grid, Triple block, long sharedBytes, DeviceInfo device) {
        requireInitialized(method.getDeclaringClass());
        if (Initializers.areRunning()) {
            classes.forEach(this::requireInitialized);
        }
        boolean writesThrough = checksStores || arguments.overlap(packed);
        boolean rewritten = writesThrough || tracking == Job.Tracking.REWRITTEN;
        World world = rewritten ? CopyLoader.copiesOf(own.loader(), writesThrough) : own;
        MethodHandle entry = entries.computeIfAbsent(world, this::entryIn);
        Arguments.Unpacked unpacked = arguments.unpack(packed, world, writesThrough);
        @Nullable Object[] values = unpacked.values().toArray();
        return new Job(
                signature.name(),
                () -> {
                    entry.invokeExact(values);
                },
                grid,
                block,
                device.subgroupSize(),
                sharedBytes,
                device.target().value(JvmDriver.SEED).stream()
                        .mapToLong(Long::parseLong)
                        .findFirst(),
                rewritten ? Job.Tracking.REWRITTEN : tracking,
                unpacked.memory());
    }

    private void requireInitialized(Class<?> type) {
        if (!Instances.initialize(type)) {
            throw new KilnException("the device jvm cannot run " + signature.name() + " while this thread initialises "
                    + type.getName() + ", for which the kernel's threads would wait. Launch it later, or move the"
                    + " kernel and all that it uses out of that class");
        }
    }

    private MethodHandle entryIn(World world) {
        Class<?> owner = world.counterpart(method.getDeclaringClass());
        MethodType type = MethodType.methodType(
                void.class,
                Arrays.stream(method.getParameterTypes())
                        .<Class<?>>map(world::counterpart)
                        .toList());
        try {
            MethodHandle handle = Modifier.isStatic(method.getModifiers())
                    ? Instances.LOOKUP.findStatic(owner, method.getName(), type)
                    : Instances.LOOKUP.findVirtual(owner, method.getName(), type);
            return handle.asFixedArity()
                    .asSpreader(Object[].class, handle.type().parameterCount());
        } catch (ReflectiveOperationException e) {
            throw Instances.unchecked(e);
        }
    }
}
