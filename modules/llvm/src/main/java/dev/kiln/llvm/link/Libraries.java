package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;
import static org.bytedeco.llvm.global.LLVM.LLVMCCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMConstInt;
import static org.bytedeco.llvm.global.LLVM.LLVMExternalLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMSetFunctionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSetLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMTypeOf;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.Replacement;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import dev.kiln.target.tool.Fingerprints;
import java.nio.file.Path;
import java.util.Collection;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Links the three kinds of library into one module: the user's, the plug-in's own text, and the vendor's files. */
public final class Libraries {
    private static final String DEFINITIONS = "the target's definitions";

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
            Attributes.removeString(function, IrAttributes.KERNEL);
        }
        link(parsed, library.name());
    }

    /** Puts a user's function in the place of a placeholder, and tells the module's callers whether there is one. */
    public void replace(Replacement replacement) {
        boolean used = !replacement.ir().isEmpty();
        LLVMValueRef placeholder = LLVMGetNamedFunction(module, replacement.symbol());
        LLVMValueRef test = LLVMGetNamedFunction(module, replacement.symbol() + Replacement.TEST);
        for (LLVMValueRef call : Ir.calls(test)) {
            Ir.replace(call, LLVMConstInt(LLVMTypeOf(call), used ? 1 : 0, 0));
        }
        if (!used) {
            return;
        }
        var source = KernelModule.of("ll", Replacement.SOURCE_NAME, replacement.ir());
        LLVMModuleRef parsed = new Parser(context, backend).parseUserModule(source);
        LLVMValueRef function = LLVMGetNamedFunction(parsed, replacement.function());
        LLVMTypeRef wanted = LLVMGlobalGetValueType(placeholder);
        if (function == null || !Ir.isDefined(function) || !Ir.same(LLVMGlobalGetValueType(function), wanted)) {
            throw context.error("it must define @" + replacement.function() + " as '" + Ir.text(wanted) + "'");
        }
        // Two methods may give their helpers the same names.
        for (LLVMValueRef symbol : Ir.symbols(parsed)) {
            if (Symbols.isExported(symbol)) {
                Symbols.internalize(symbol);
            }
        }
        for (LLVMValueRef defined : Ir.definedFunctions(parsed)) {
            Attributes.removeString(defined, IrAttributes.KERNEL);
        }
        if (Attributes.get(function, Attributes.FUNCTION, "noinline") == null) {
            Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
        }
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        LLVMSetLinkage(function, LLVMExternalLinkage);
        Ir.setName(function, replacement.symbol());
        undefine(placeholder);
        link(parsed, source.name());
    }

    /** Links the wanted functions that some IR text defines. They replace the module's own of the same names. */
    public void linkDefinitions(String ir, Collection<String> wanted) {
        LLVMModuleRef extract = extractDefinitions(ir, wanted);
        if (extract != null) {
            link(extract, DEFINITIONS);
        }
    }

    /** Likewise, but leaves undefined the portable operations that have no expansion, whatever the text defines. */
    void linkExpansions(String ir, Collection<String> wanted) {
        LLVMModuleRef extract = extractDefinitions(ir, wanted);
        if (extract != null) {
            for (LLVMValueRef function : Ir.definedFunctions(extract)) {
                Overload overload = Operation.find(Ir.name(function));
                if (overload != null && !overload.hasExpansion()) {
                    undefine(function);
                }
            }
            link(extract, DEFINITIONS);
        }
    }

    private @Nullable LLVMModuleRef extractDefinitions(String ir, Collection<String> wanted) {
        byte[] bitcode = LibraryExtracts.extract(
                ir, parser -> verified(parser.parseText(ir, DEFINITIONS)), wanted, ReflectCalls.NONE, backend);
        if (bitcode == null) {
            return null;
        }
        LLVMModuleRef extract = read(bitcode, DEFINITIONS);
        for (LLVMValueRef function : Ir.definedFunctions(extract)) {
            String name = Ir.name(function);
            LLVMValueRef own = wanted.contains(name) ? LLVMGetNamedFunction(module, name) : null;
            if (own != null && Ir.isDefined(own)) {
                undefine(own);
            }
        }
        return extract;
    }

    private static void undefine(LLVMValueRef function) {
        String name = Ir.name(function);
        LLVMValueRef declaration = LLVMAddFunction(LLVMGetGlobalParent(function), "", LLVMGlobalGetValueType(function));
        LLVMReplaceAllUsesWith(function, declaration);
        LLVMDeleteFunction(function);
        Ir.setName(declaration, name);
    }

    public void linkVendorFile(Path file, Collection<String> wanted, ReflectCalls queries) {
        byte[] extract = LibraryExtracts.extract(
                Fingerprints.ofFile(file),
                parser -> parser.parseBitcode(KernelModule.read(file).bytes(), file.toString(), true),
                wanted,
                queries,
                backend);
        if (extract != null) {
            link(read(extract, file.toString()), file.toString());
        }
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

    private LLVMModuleRef read(byte[] bitcode, String name) {
        LLVMModuleRef extract = new Parser(context, backend).parseBitcode(bitcode, name, false);
        // A function's target-features replace the machine's, so append the machine's to them.
        for (LLVMValueRef function : Ir.definedFunctions(extract)) {
            String own = Attributes.getString(function, "target-features");
            if (own != null && !features.isEmpty()) {
                Attributes.setString(function, "target-features", own + "," + features);
            }
        }
        return extract;
    }

    private void link(LLVMModuleRef library, String name) {
        for (LLVMValueRef symbol : Linker.linkNeeded(module, library, name, context)) {
            Symbols.internalize(symbol);
        }
    }
}
