package dev.kiln.cuda;

import dev.kiln.runtime.nativecall.Natives;
import dev.kiln.target.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.bytedeco.cuda.cudart.CUDA_KERNEL_NODE_PARAMS_v2;
import org.bytedeco.cuda.cudart.CUDA_MEMCPY3D_v2;
import org.bytedeco.cuda.cudart.CUDA_MEMSET_NODE_PARAMS_v1;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraphNode_st;
import org.bytedeco.cuda.cudart.CUgraph_st;
import org.bytedeco.cuda.cudart.CUlinkState_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUoccupancyB2DSize;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.cudart.CUtensorMap;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;

/** The preset's method for a {@link CudaFunction}, called with the same words as the C function. Immutable. */
final class PresetFunction {
    private final List<CType> parameters;
    private final MethodHandle method;

    /** Finds the method by its exact types, since reflecting on the preset takes over 100 ms. It loads no library. */
    PresetFunction(CudaFunction function) {
        parameters = function.parameters();
        var types = new Class<?>[parameters.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = javaType(parameters.get(i));
        }
        try {
            method = MethodHandles.lookup()
                    .findStatic(cudart.class, function.name(), MethodType.methodType(int.class, types))
                    .asSpreader(Object[].class, types.length);
        } catch (ReflectiveOperationException e) {
            throw new KilnException("the CUDA preset has no " + function.name() + parameters, e);
        }
    }

    int call(long[] words) {
        var arguments = new @Nullable Object[parameters.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = toJava(parameters.get(i), words[i]);
        }
        int code = invoke(arguments);
        for (int i = 0; i < arguments.length; i++) {
            // The preset returns a handle in the Java object, where the C function would have stored it.
            if (parameters.get(i).receivesHandle() && arguments[i] instanceof Pointer handle) {
                Natives.store(words[i], handle.address());
            }
        }
        return code;
    }

    private int invoke(@Nullable Object[] arguments) {
        try {
            return (int) method.invokeExact(arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new AssertionError("the preset declares no checked exception", checked);
        }
    }

    private static Class<?> javaType(CType type) {
        return switch (type) {
            case BYTE -> byte.class;
            case SHORT -> short.class;
            case INT -> int.class;
            case LONG -> long.class;
            case PTR -> Pointer.class;
            case PTR_PTR -> PointerPointer.class;
            case STRING -> BytePointer.class;
            case INT_PTR -> IntPointer.class;
            case LONG_PTR -> LongPointer.class;
            case SIZE_PTR -> SizeTPointer.class;
            case FLOAT_PTR -> FloatPointer.class;
            case NO_CALLBACK -> CUoccupancyB2DSize.class;
            case TENSOR_MAP_PTR -> CUtensorMap.class;
            case CONTEXT, CONTEXT_OUT -> CUctx_st.class;
            case STREAM, STREAM_OUT -> CUstream_st.class;
            case EVENT, EVENT_OUT -> CUevent_st.class;
            case MODULE, MODULE_OUT -> CUmod_st.class;
            case FUNCTION, FUNCTION_OUT -> CUfunc_st.class;
            case LINK, LINK_OUT -> CUlinkState_st.class;
            case GRAPH, GRAPH_OUT -> CUgraph_st.class;
            case NODE, NODE_OUT, NODE_LIST -> CUgraphNode_st.class;
            case GRAPH_EXEC, GRAPH_EXEC_OUT -> CUgraphExec_st.class;
            case KERNEL_NODE_PTR -> CUDA_KERNEL_NODE_PARAMS_v2.class;
            case COPY_NODE_PTR -> CUDA_MEMCPY3D_v2.class;
            case FILL_NODE_PTR -> CUDA_MEMSET_NODE_PARAMS_v1.class;
        };
    }

    private static @Nullable Object toJava(CType type, long word) {
        return switch (type) {
            case BYTE -> (byte) word;
            case SHORT -> (short) word;
            case INT -> (int) word;
            case LONG -> word;
            case PTR, PTR_PTR -> at(word);
            case STRING -> new BytePointer(at(word));
            case INT_PTR -> new IntPointer(at(word));
            case LONG_PTR -> new LongPointer(at(word));
            case SIZE_PTR -> new SizeTPointer(at(word));
            case FLOAT_PTR -> new FloatPointer(at(word));
            case NO_CALLBACK -> null;
            case TENSOR_MAP_PTR -> new CUtensorMap(at(word));
            case CONTEXT -> new CUctx_st(at(word));
            case CONTEXT_OUT -> new CUctx_st();
            case STREAM -> new CUstream_st(at(word));
            case STREAM_OUT -> new CUstream_st();
            case EVENT -> new CUevent_st(at(word));
            case EVENT_OUT -> new CUevent_st();
            case MODULE -> new CUmod_st(at(word));
            case MODULE_OUT -> new CUmod_st();
            case FUNCTION -> new CUfunc_st(at(word));
            case FUNCTION_OUT -> new CUfunc_st();
            case LINK -> new CUlinkState_st(at(word));
            case LINK_OUT -> new CUlinkState_st();
            case GRAPH -> new CUgraph_st(at(word));
            case GRAPH_OUT -> new CUgraph_st();
            case NODE -> new CUgraphNode_st(at(word));
            case NODE_OUT -> new CUgraphNode_st();
            case NODE_LIST -> word == 0 ? null : new CUgraphNode_st(at(Natives.handleAt(word)));
            case GRAPH_EXEC -> new CUgraphExec_st(at(word));
            case GRAPH_EXEC_OUT -> new CUgraphExec_st();
            case KERNEL_NODE_PTR -> new CUDA_KERNEL_NODE_PARAMS_v2(at(word));
            case COPY_NODE_PTR -> new CUDA_MEMCPY3D_v2(at(word));
            case FILL_NODE_PTR -> new CUDA_MEMSET_NODE_PARAMS_v1(at(word));
        };
    }

    private static Pointer at(long address) {
        return new Address().at(address);
    }

    /** A pointer to any address, which only a subclass can set. */
    static final class Address extends PointerPointer<Pointer> {
        Address at(long value) {
            address = value;
            return this;
        }
    }
}
