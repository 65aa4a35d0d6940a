package dev.kiln.llvm.link;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.Fingerprints;
import java.nio.file.Path;
import java.util.Collection;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Links the three kinds of library into one module: the user's, the plug-in's own text, and the vendor's files. */
public final class Libraries {
    private final LLVMModuleRef module;
    private final LlvmContext context;
    private final Backend backend;
    private final String features;

    public Libraries(LLVMModuleRef module, LlvmContext context, Backend backend, String features) {
        this.module = module;
        this.context = context;
        this.backend = backend;
        this.features = features;
    }

    /** A user's library gets the same checks as the user's module, so all of it is read. */
    public void linkUserLibrary(KernelModule library) {
        LLVMModuleRef parsed = new Parser(context, backend).parseUserModule(library);
        for (LLVMValueRef function : Ir.definedFunctions(parsed)) {
            Attributes.removeString(function, Symbols.KERNEL_MARK);
        }
        link(parsed, library.name());
    }

    public void linkDefinitions(String ir, Collection<String> wanted) {
        String name = "the target's definitions";
        byte[] extract = LibraryExtracts.extract(
                ir, parser -> verified(parser.parseText(ir, name)), wanted, ReflectCalls.NONE, backend);
        linkExtract(extract, name);
    }

    public void linkVendorFile(Path file, Collection<String> wanted, ReflectCalls queries) {
        byte[] extract = LibraryExtracts.extract(
                Fingerprints.ofFile(file),
                parser -> parser.parseBitcode(KernelModule.read(file).bytes(), file.toString(), true),
                wanted,
                queries,
                backend);
        linkExtract(extract, file.toString());
    }

    private static LLVMModuleRef verified(LLVMModuleRef definitions) {
        String faults = Parser.faults(definitions);
        if (!faults.isEmpty()) {
            throw new CompileException("the target's own IR is invalid, which is a fault in its plug-in: " + faults);
        }
        for (LLVMValueRef function : Ir.definedFunctions(definitions)) {
            Attributes.add(function, Attributes.FUNCTION, "convergent");
            if (Attributes.get(function, Attributes.FUNCTION, "noinline") == null) {
                Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
            }
        }
        return definitions;
    }

    private void linkExtract(byte @Nullable [] bitcode, String name) {
        if (bitcode == null) {
            return;
        }
        LLVMModuleRef extract = new Parser(context, backend).parseBitcode(bitcode, name, false);
        // A function's target-features replace the machine's, so append the machine's to them.
        for (LLVMValueRef function : Ir.definedFunctions(extract)) {
            String own = Attributes.getString(function, "target-features");
            if (own != null && !features.isEmpty()) {
                Attributes.setString(function, "target-features", own + "," + features);
            }
        }
        link(extract, name);
    }

    private void link(LLVMModuleRef library, String name) {
        for (LLVMValueRef symbol : Linker.linkNeeded(module, library, name, context)) {
            Symbols.internalize(symbol);
        }
    }
}
