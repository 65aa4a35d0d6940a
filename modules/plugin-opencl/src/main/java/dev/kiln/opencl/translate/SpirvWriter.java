package dev.kiln.opencl.translate;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.opencl.spirv.Capability;
import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Spirv;
import dev.kiln.target.KernelSignature;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Writes a module's kernels, and what they call. LLVM 20's own SPIR-V back end is not used: it makes atomic loads plain,
 * gives {@code minimum} the NaNs of {@code fmin}, leaves an {@code i33} unmasked, and mistypes the pointer of a {@code
 * cmpxchg}.
 */
public final class SpirvWriter {
    public static final int GENERIC_SPACE = 4;

    /** The one {@code syncscope} that is narrower than the device. */
    public static final String BLOCK_SCOPE = "workgroup";

    private final IrModule ir;
    private final Spirv module = new Spirv();
    private final Types types;
    private final Variables variables;
    private final Map<LLVMValueRef, FunctionWriter.Written> written = new HashMap<>();
    private final Set<LLVMValueRef> started = new HashSet<>();

    private SpirvWriter(IrModule ir, LLVMModuleRef source) {
        this.ir = ir;
        types = new Types(source);
        variables = new Variables(module, types);
    }

    /**
     * Takes a module with generic pointers and no {@code switch}.
     *
     * @param subgroupSize the size that the kernels require, or 0
     * @param fuses whether the driver may fuse multiplies and adds
     */
    public static Spirv write(IrModule ir, int subgroupSize, boolean fuses) {
        var source = new LLVMModuleRef(new Pointer() {
            {
                address = ir.nativeHandle();
            }
        });
        var writer = new SpirvWriter(ir, source);
        Map<String, Id> kernels = new LinkedHashMap<>();
        for (KernelSignature kernel : ir.kernels()) {
            FunctionWriter.Written written = writer.function(LLVMGetNamedFunction(source, kernel.symbol()));
            ir.addKernelProperties(kernels.size(), Map.of(OpenclAbi.STACK_BYTES, Long.toString(written.stackBytes())));
            kernels.put(kernel.symbol(), written.id());
        }
        Spirv module = writer.module;
        kernels.forEach((symbol, id) -> {
            module.entryPoint(id, symbol);
            if (!fuses) {
                module.executionMode(id, Enumerant.CONTRACTION_OFF);
            }
            if (subgroupSize > 0) {
                module.need(Capability.SubgroupDispatch);
                module.executionMode(id, Enumerant.SUBGROUP_SIZE, subgroupSize);
            }
        });
        return module;
    }

    /** Returns whether a function that is no intrinsic of LLVM's may stay undefined. */
    public static boolean knows(String function) {
        return Intrinsics.knows(function);
    }

    static boolean isKernel(LLVMValueRef function) {
        return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
    }

    private FunctionWriter.Written function(LLVMValueRef function) {
        FunctionWriter.Written result = written.get(function);
        if (result != null) {
            return result;
        } else if (!started.add(function)) {
            throw new Unsupported("a recursive call of " + Types.name(function), "Write a loop instead");
        }
        try {
            result = new FunctionWriter(function, module, types, variables, this::function).write();
        } catch (Unsupported e) {
            throw ir.error(Types.name(function) + " has " + e.getMessage());
        }
        written.put(function, result);
        return result;
    }
}
