package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.OptionalInt;
import org.bytedeco.llvm.LLVM.*;

/** What code that was compiled for one vendor assumes, or expects that vendor's libraries to tell it. */
final class VendorSettings {
    private static final String WAVE_FLAG = "kiln.wave-size";

    private VendorSettings() {}

    /** Must run while the functions still have their target features. */
    static void apply(IrModule module) {
        LLVMModuleRef ref = Ir.module(module.nativeHandle());
        for (LLVMValueRef function : Ir.definedFunctions(ref)) {
            String features = String.valueOf(Attributes.getString(function, "target-features"));
            if (features.contains("+wavefrontsize")) {
                module.setModuleFlag(WAVE_FLAG, features.contains("+wavefrontsize64") ? 64 : 32);
            } else if (String.valueOf(Attributes.getString(function, "target-cpu"))
                    .startsWith("gfx9")) {
                module.setModuleFlag(WAVE_FLAG, 64);
            }
            // Any pass would try to make this CPU's back end into the vendor's.
            for (String key : Attributes.strings(function).keySet()) {
                if (key.startsWith("target-") || key.equals("tune-cpu")) {
                    Attributes.removeString(function, key);
                }
            }
        }
        LLVMValueRef version = LLVMGetNamedGlobal(ref, "__oclc_ABI_version");
        if (version != null && !Ir.isDefined(version)) {
            LLVMTypeRef type = LLVMGlobalGetValueType(version);
            if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
                LLVMSetInitializer(version, LLVMConstInt(type, 500, 0));
            }
        }
    }

    /** Returns the wave size that AMD code was compiled for, which its constants may depend on. */
    static OptionalInt waveSize(IrModule module) {
        return module.moduleFlag(WAVE_FLAG);
    }
}
