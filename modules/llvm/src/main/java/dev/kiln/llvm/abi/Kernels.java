package dev.kiln.llvm.abi;

import static dev.kiln.target.portable.IrAttributes.PROPERTY;
import static dev.kiln.target.portable.IrAttributes.SIGNATURE;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Finds a module's kernels, however they are marked, and gives them the target's convention. */
public final class Kernels {

    private static final Set<Integer> KERNEL_CONVENTIONS =
            Set.of(LLVMPTXKernelCallConv, LLVMAMDGPUKERNELCallConv, LLVMSPIRKERNELCallConv);

    private final LLVMModuleRef module;
    private final KernelModule source;
    private final LlvmContext context;
    private final Map<Long, Map<String, Long>> annotations;

    public Kernels(LLVMModuleRef module, KernelModule source, LlvmContext context) {
        this.module = module;
        this.source = source;
        this.context = context;
        annotations = Metadata.annotations(module, "nvvm.annotations");
    }

    /** Returns the table of the wanted kernels. The others become plain functions. */
    public List<KernelSignature> prepare(MachineSpec machine, boolean barePointers) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (Symbols.isKernel(function)
                    || KERNEL_CONVENTIONS.contains(LLVMGetFunctionCallConv(function))
                    || annotationsOf(function).getOrDefault("kernel", 0L) == 1) {
                all.add(function);
            }
        }
        for (int i = 0; i < all.size(); i++) {
            Map<String, Long> own = annotationsOf(all.get(i));
            all.set(i, SharedParameters.rewrite(all.get(i)));
            annotations.put(all.get(i).address(), own);
        }
        if (!all.isEmpty()) {
            Symbols.resolveAliases(module);
            Symbols.protectVariables(module);
        }
        List<LLVMValueRef> wanted = select(all);
        List<KernelSignature> table = new ArrayList<>();
        for (LLVMValueRef kernel : wanted) {
            try {
                table.add(signature(kernel));
            } catch (IllegalArgumentException e) {
                String hint =
                        wanted.size() > 1 && source.signature().isPresent() ? ", or name the kernel it is for" : "";
                throw context.error("kernel " + names(kernel).name() + ": " + e.getMessage() + hint);
            }
        }
        for (LLVMValueRef kernel : all) {
            Attributes.removeString(kernel, IrAttributes.KERNEL);
        }
        for (int i = 0; i < table.size(); i++) {
            table.set(i, adopt(wanted.get(i), table.get(i), machine, barePointers));
        }
        return table;
    }

    private List<LLVMValueRef> select(List<LLVMValueRef> all) {
        String name = source.kernel().orElse(null);
        if (name == null) {
            return all;
        }
        List<LLVMValueRef> wanted = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (LLVMValueRef kernel : all) {
            KernelSignature names = names(kernel);
            if (names.symbol().equals(name)) {
                return List.of(kernel);
            }
            known.add(names.name());
            if (names.answersTo(name)) {
                wanted.add(kernel);
            }
        }
        if (wanted.isEmpty()) {
            throw context.error("there is no kernel named '" + name + "'." + Suggestions.didYouMean(name, known)
                    + " The kernels are: " + (known.isEmpty() ? "none" : String.join(", ", known)));
        }
        return wanted;
    }

    private static KernelSignature names(LLVMValueRef kernel) {
        String name = Attributes.getString(kernel, IrAttributes.NAME);
        return KernelSignature.of(Ir.name(kernel), List.of()).withName(name == null ? Ir.name(kernel) : name);
    }

    private KernelSignature signature(LLVMValueRef kernel) {
        var type = LLVMGlobalGetValueType(kernel);
        if (LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind || LLVMIsFunctionVarArg(type) != 0) {
            throw new IllegalArgumentException(
                    "a kernel must return void and have fixed parameters. Write results to memory");
        }
        if (Ir.name(kernel).isEmpty()) {
            throw new IllegalArgumentException("a kernel needs a name, not a number");
        }
        if (!Ir.calls(kernel).isEmpty()) {
            throw new IllegalArgumentException(
                    "it is called by " + Ir.name(Ir.parent(Ir.calls(kernel).getFirst()))
                            + ", but only the host can start a kernel. Move its body to a function that both call");
        }
        Map<String, String> attributes = Attributes.strings(kernel);
        List<Parameter> parameters = KernelParameters.infer(kernel);
        String declared = source.signature().orElse(attributes.get(SIGNATURE));
        if (declared != null) {
            parameters = KernelParameters.match(Parameter.parseList(declared), parameters);
        }
        Map<String, String> properties = new TreeMap<>(LaunchBounds.read(kernel, attributes, annotationsOf(kernel)));
        for (var attribute : attributes.entrySet()) {
            if (attribute.getKey().startsWith(PROPERTY)) {
                properties.put(attribute.getKey().substring(PROPERTY.length()), attribute.getValue());
            }
        }
        LaunchBounds.check(properties);
        return KernelSignature.of(Ir.name(kernel), parameters)
                .withName(names(kernel).name())
                .withProperties(properties);
    }

    private static KernelSignature adopt(
            LLVMValueRef kernel, KernelSignature signature, MachineSpec machine, boolean barePointers) {
        LLVMSetComdat(kernel, (LLVMComdatRef) null);
        LLVMSetLinkage(kernel, LLVMExternalLinkage);
        LLVMSetVisibility(kernel, LLVMDefaultVisibility);
        LLVMSetFunctionCallConv(kernel, machine.kernelConvention());
        Attributes.setString(kernel, IrAttributes.KERNEL, "");
        List<Parameter> parameters = signature.parameters();
        List<Parameter> passed = barePointers ? BarePointers.convention(parameters) : parameters;
        // The attribute is kept true, so that offload bitcode can be compiled again.
        if (Attributes.getString(kernel, SIGNATURE) != null || !passed.equals(KernelParameters.infer(kernel))) {
            String list = passed.toString();
            Attributes.setString(kernel, SIGNATURE, list.substring(1, list.length() - 1));
        }
        if (barePointers) {
            BarePointers.rewrite(kernel, parameters);
        }
        return withParameters(signature, signature.symbol(), passed);
    }

    public static KernelSignature withParameters(KernelSignature signature, String symbol, List<Parameter> parameters) {
        return KernelSignature.of(symbol, parameters).withName(signature.name()).withProperties(signature.properties());
    }

    private Map<String, Long> annotationsOf(LLVMValueRef function) {
        return annotations.getOrDefault(function.address(), Map.of());
    }
}
