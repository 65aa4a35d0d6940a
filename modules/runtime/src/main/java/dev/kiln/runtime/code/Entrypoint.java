package dev.kiln.runtime.code;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.MemRefType;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.DeclaredClass;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.portable.SharedLayout;
import dev.kiln.target.portable.TensorMapLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One kernel of a loaded module, with all that a launch needs worked out once. Safe for many threads. */
public final class Entrypoint {
    public final LoadedModule module;
    public final KernelSignature signature;
    public final long handle;
    public final int maxThreads;
    public final int staticSharedBytes;
    public final int @Nullable [] requiredBlock;

    // These describe the parameters that the caller fills, so not the hidden ones.
    public final Parameter[] parameters;
    public final int[] offsets;
    public final @Nullable ElementType[] types;
    public final @Nullable MemRefType[] memRefs;

    /** How many parameters can take a buffer: all but the scalars of a known type. */
    public final int mostBuffers;

    /** Where the fault record's address goes, or -1. */
    public final int faultOffset;

    /** Null unless it is a Java kernel that takes enums or records. */
    public final @Nullable JavaTypes javaTypes;

    /** What a Java kernel was specialised on: the text of a {@link ValueShape} for each of its method's arguments. */
    public final List<String> shapes;

    /** Null unless the launch sizes shared arrays. Each has a place in the arguments for its offset. */
    public final @Nullable SharedLayout sharedLayout;

    public final int[] sharedOffsets;

    /** Null unless the launch makes tensor maps. Each has a place in the arguments. */
    public final @Nullable TensorMapLayout tensorMaps;

    public final int[] tensorMapOffsets;

    private volatile int allowedSharedBytes;

    Entrypoint(LoadedModule module, KernelSignature signature, DeviceContext context, long handle) {
        this.module = module;
        this.signature = signature;
        this.handle = handle;
        long declared = signature.number(KernelSignature.MAX_THREADS).orElse(0);
        int most = Math.min(context.maxThreads(handle), module.device().info.maxThreadsPerBlock());
        maxThreads = declared > 0 ? (int) Math.min(most, declared) : most;
        staticSharedBytes = context.staticSharedBytes(handle);
        requiredBlock = requiredBlock(signature);

        List<Parameter> all = signature.parameters();
        offsets = new int[all.size()];
        types = new ElementType[all.size()];
        memRefs = new MemRefType[all.size()];
        List<Parameter> visible = new ArrayList<>();
        int fault = -1;
        int[] shared = new int[all.size()];
        int sharedArrays = 0;
        int[] maps = new int[all.size()];
        int mapCount = 0;
        int scalars = 0;
        for (int i = 0; i < all.size(); i++) {
            Parameter parameter = all.get(i);
            if (parameter.role() == Parameter.Role.FAULT) {
                fault = signature.offset(i);
            } else if (parameter.role() == Parameter.Role.SHARED_OFFSET) {
                shared[sharedArrays++] = signature.offset(i);
            } else if (parameter.role() == Parameter.Role.TENSOR_MAP) {
                maps[mapCount++] = signature.offset(i);
            } else {
                offsets[visible.size()] = signature.offset(i);
                types[visible.size()] = parameter.type().orElse(null);
                memRefs[visible.size()] = parameter.memRef().orElse(null);
                visible.add(parameter);
                if (parameter.role() == Parameter.Role.VALUE && parameter.type().isPresent()) {
                    scalars++;
                }
            }
        }
        parameters = visible.toArray(new Parameter[0]);
        mostBuffers = parameters.length - scalars;
        faultOffset = fault;
        sharedOffsets = Arrays.copyOf(shared, sharedArrays);
        sharedLayout = sharedArrays == 0 ? null : SharedLayout.of(signature, sharedArrays);
        tensorMapOffsets = Arrays.copyOf(maps, mapCount);
        tensorMaps = mapCount == 0 ? null : TensorMapLayout.of(signature, mapCount);
        String classes = signature.properties().get(DeclaredClass.PROPERTY);
        javaTypes = classes == null ? null : new JavaTypes(signature, classes);
        String specialised = signature.properties().get(ValueShape.KEY);
        shapes = specialised == null ? List.of() : ValueShape.split(specialised);
    }

    /** Returns whether the kernel was a Java method. In a C++ name a '#' occurs only within template arguments. */
    public boolean isJava() {
        return signature.name().contains("#") && !signature.name().contains("<");
    }

    private static int @Nullable [] requiredBlock(KernelSignature signature) {
        String text = signature.properties().get(KernelSignature.REQUIRED_BLOCK);
        if (text == null) {
            return null;
        }
        int[] block = {1, 1, 1};
        String[] parts = text.split(",", 3);
        try {
            for (int axis = 0; axis < parts.length; axis++) {
                block[axis] = Math.max(1, Integer.parseInt(parts[axis].strip()));
            }
        } catch (NumberFormatException e) {
            throw new KilnException(signature.name() + " requires the block '" + text + "', which is not x,y,z", e);
        }
        return block;
    }

    /** Raises the driver's limit on dynamic shared memory. It never falls, so racing launches stay within it. */
    public void allowSharedBytes(DeviceContext context, int bytes) {
        if (bytes > allowedSharedBytes) {
            synchronized (this) {
                if (bytes > allowedSharedBytes) {
                    context.allowSharedBytes(handle, bytes);
                    allowedSharedBytes = bytes;
                }
            }
        }
    }

    public void checkSharedBytes(int bytes) {
        DeviceInfo device = module.device().info;
        if (bytes < 0 || (long) bytes + staticSharedBytes > device.maxSharedBytes()) {
            throw new IllegalArgumentException(
                    signature.name() + " cannot have " + bytes + " bytes of dynamic shared memory"
                            + " beside its " + staticSharedBytes + " static: a block on " + device.id() + " has "
                            + device.maxSharedBytes());
        }
    }
}
