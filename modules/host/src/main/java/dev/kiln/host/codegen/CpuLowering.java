package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.instrument.Checking;
import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/** Turns a linked module of GPU kernels into CPU code with an entry for each. */
final class CpuLowering {
    private static final IrLibrary WORKER = new IrLibrary("worker.ll");

    private final Editor ir;
    private final Map<String, String> constants = new HashMap<>(RuntimeCode.CONSTANTS);
    private final List<ThreadBody> bodies = new ArrayList<>();

    private final int subgroupSize;
    private final boolean knowsWaveSize;
    private final @Nullable Checking checking;

    CpuLowering(Editor ir, int subgroupSize, OptionalInt waveSize, boolean sanitized) {
        checking = sanitized ? new Checking(ir, waveSize.orElse(subgroupSize)) : null;
        this.ir = ir;
        this.subgroupSize = subgroupSize;
        knowsWaveSize = waveSize.isPresent();
        constants.put("SUBGROUP", Integer.toString(subgroupSize));
        constants.put("WAVE", Integer.toString(waveSize.orElse(subgroupSize)));
        constants.put("WIDE", Boolean.toString(Math.max(subgroupSize, waveSize.orElse(0)) == 64));
    }

    void run(IrModule module) {
        List<KernelSignature> signatures = module.kernels();
        List<LLVMValueRef> kernels = new ArrayList<>();
        for (KernelSignature signature : signatures) {
            kernels.add(LLVMGetNamedFunction(ir.module, signature.symbol()));
        }
        if (checking == null) {
            LLVMStripModuleDebugInfo(ir.module);
        }
        Preparation.run(ir);
        Guards.divisionAndUnreachable(ir);
        String builtins = Builtins.link(ir, constants);
        boolean needsSubgroupSize =
                builtins.contains("${SUBGROUP}") || (!knowsWaveSize && builtins.contains("${WAVE}"));
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            LLVMSetLinkage(function, LLVMInternalLinkage);
        }
        for (int i = 0; i < kernels.size(); i++) {
            bodies.add(new ThreadBody(ir, kernels.get(i), signatures.get(i), i));
        }
        ir.verify();
        Inlining.run(ir, bodies);
        if (checking != null) {
            checking.run(argumentsOfBodies());
        }
        // Simplifying has turned stores through null, and the like, into more of them.
        Guards.unreachable(ir);

        var shared = new SharedMemory(ir, checking == null ? 0 : Checking.GAP);
        constants.put("SHARED_AREA", Long.toString(shared.areaBytes()));
        lowerCalledFunctions(shared);
        var schedule = new BlockScheduler();
        for (int i = 0; i < bodies.size(); i++) {
            ThreadBody body = bodies.get(i);
            body.bindIndices();
            SharedMemory.Layout layout = shared.placeInKernel(body);
            String opening = checking == null ? null : checking.blockOpening(layout.offsets, HostAbi.MAX_SHARED_BYTES);
            schedule.add(body, new Coroutine(ir, body), opening);
            Guards.stack(ir, body.function, body.name(), false);
            body.publishIndices();
            Attributes.add(body.function, Attributes.FUNCTION, "alwaysinline");
            module.addKernelProperties(i, Map.of(KernelSignature.SHARED_BYTES, Long.toString(layout.bytes)));
            if (needsSubgroupSize) {
                module.addKernelProperties(i, Map.of(KernelSignature.SUBGROUP_SIZE, Integer.toString(subgroupSize)));
            }
        }
        shared.removeVariables();
        link(schedule);
    }

    private Map<LLVMValueRef, LLVMValueRef> argumentsOfBodies() {
        Map<LLVMValueRef, LLVMValueRef> arguments = new HashMap<>();
        for (ThreadBody body : bodies) {
            arguments.put(body.function, body.parameter(ThreadBody.ARGUMENTS));
        }
        return arguments;
    }

    private void lowerCalledFunctions(SharedMemory shared) {
        Set<LLVMValueRef> kernels = new HashSet<>();
        for (ThreadBody body : bodies) {
            kernels.add(body.function);
        }
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (!kernels.contains(function)) {
                String name = "function " + Preparation.sourceName(function);
                for (LLVMValueRef instruction : Code.instructions(function)) {
                    if (SuspendPoints.isWait(Code.calleeName(instruction))) {
                        throw ir.error(
                                name + " has a barrier or a subgroup operation, and is recursive or"
                                        + " is called through a pointer, which the host cannot run; call it directly, from a loop");
                    }
                }
                shared.placeInFunction(function);
                Guards.stack(ir, function, name, true);
            }
        }
    }

    private void link(BlockScheduler schedule) {
        String own = checking == null ? schedule.text() : checking.finish() + schedule.text();
        List<String> wanted = new ArrayList<>();
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            if (!Ir.isDefined(function) && Ir.name(function).startsWith("kiln.host.")) {
                wanted.add(Ir.name(function));
            }
        }
        IrLibrary library = WORKER;
        if (checking != null) {
            library = new IrLibrary("worker.ll", "sanitizer.ll");
            constants.putAll(Checking.constants());
        }
        ir.link(IrLibrary.fill(library.module(own, wanted), constants));
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            Attributes.add(function, Attributes.FUNCTION, "nounwind");
            LLVMSetLinkage(function, LLVMInternalLinkage);
        }
        for (LLVMValueRef global : Ir.globals(ir.module)) {
            if (Ir.isDefined(global) && Ir.name(global).startsWith("kiln.host.")) {
                LLVMSetLinkage(global, LLVMInternalLinkage);
            }
        }
        for (ThreadBody body : bodies) {
            LLVMValueRef entry = LLVMGetNamedFunction(ir.module, BlockScheduler.entryOf(body));
            LLVMSetLinkage(entry, LLVMExternalLinkage);
            Ir.setName(entry, HostAbi.ENTRY_PREFIX + body.signature.symbol());
        }
        ir.verify();
        ir.run("always-inline,globaldce");
    }
}
