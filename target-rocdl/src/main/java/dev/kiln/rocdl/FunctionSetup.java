package dev.kiln.rocdl;

import dev.kiln.llvm.IrFunction;
import dev.kiln.llvm.IrModule;
import dev.kiln.target.KernelSignature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives functions the attributes, math calls and scopes that the target's settings and AMD's back end call for. */
final class FunctionSetup {
    private static final int MAX_THREADS = 1024;

    private FunctionSetup() {}

    /** Changes the user's code, before any of the target's is linked. */
    static void userCode(IrModule module, Settings settings) {
        checkCalls(module);
        module.setModuleFlag("amdhsa_code_object_version", settings.codeObjectVersion() * 100);
        for (KernelSignature kernel : module.kernels()) {
            IrFunction function = module.function(kernel.symbol());
            function.setAttribute("amdgpu-flat-work-group-size", blockSizes(kernel, module));
            function.setAttribute("uniform-work-group-size", "true");
        }
        module.mapSyncScopes(syncScopes());
        module.mapMath(DeviceLibraries::mathFunction);
        if (!settings.roundsSqrtCorrectly()) {
            module.redirectCalls("llvm.sqrt.f32", "llvm.amdgcn.sqrt.f32");
        }
        if (settings.allowsUnsafeMath()) {
            for (IrFunction function : module.definedFunctions()) {
                function.relaxFloatingPoint(settings.assumesFinite());
            }
        }
    }

    /** Sets the floating-point mode of library code too: the hardware has one mode for a whole kernel. */
    static void linkedCode(IrModule module, Settings settings) {
        if (settings.flushesDenormals()) {
            setEverywhere(module, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
        }
        if (settings.assumesFinite()) {
            setEverywhere(module, "no-nans-fp-math", "true");
            setEverywhere(module, "no-infs-fp-math", "true");
        }
        if (settings.allowsUnsafeMath()) {
            setEverywhere(module, "unsafe-fp-math", "true");
        }
    }

    /** AMD's own scopes stay, and the others' become the narrowest that holds them. */
    private static Map<String, String> syncScopes() {
        Map<String, String> scopes = new HashMap<>(Map.of(
                "block",
                "workgroup",
                "cluster",
                "agent",
                "device",
                "agent",
                "subgroup",
                "wavefront",
                "one-as",
                "one-as"));
        for (String own : List.of("singlethread", "wavefront", "workgroup", "agent")) {
            scopes.put(own, own);
            scopes.put(own + "-one-as", own + "-one-as");
        }
        return scopes;
    }

    private static void setEverywhere(IrModule module, String key, String value) {
        for (IrFunction function : module.definedFunctions()) {
            function.setAttribute(key, value);
        }
    }

    private static void checkCalls(IrModule module) {
        Set<String> undefined = module.undefinedSymbols();
        if (undefined.contains("printf")) {
            throw module.error("printf is not provided on AMD GPUs. Write the values to a buffer, or call"
                    + " __ockl_printf_begin and its kin, as hipcc and MLIR do for HIP");
        }
        if (undefined.contains("vprintf")) {
            module.warn("vprintf is not provided on AMD GPUs, so this kernel prints nothing there");
        }
        if (undefined.contains("__assertfail")) {
            module.warn(
                    "__assertfail is not provided on AMD GPUs, so a failed assertion stops the kernel with no message");
        }
    }

    /** Returns the fewest and the most threads of a block. The fewer the most, the more registers each may use. */
    private static String blockSizes(KernelSignature kernel, IrModule module) {
        String required = kernel.properties().get(KernelSignature.REQUIRED_BLOCK);
        if (required == null) {
            return "1," + Math.min(kernel.number(KernelSignature.MAX_THREADS).orElse(MAX_THREADS), MAX_THREADS);
        }
        long threads = 1;
        for (String size : required.split(",", -1)) {
            threads *= Integer.parseInt(size);
            if (threads > MAX_THREADS) {
                throw module.error("kernel " + kernel.name() + " requires blocks of " + required.replace(",", " x ")
                        + " threads, and an AMD GPU runs at most " + MAX_THREADS + ". Require a smaller block");
            }
        }
        return threads + "," + threads;
    }
}
