package dev.kiln.llvm.source;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.ElementType;
import dev.kiln.target.portable.IrAttributes;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A kernel of a {@link SourceModule}: what its debug information says, and the labels that outlive that. */
public final class SourceKernel {
    final LLVMValueRef function;

    SourceKernel(LLVMValueRef function) {
        this.function = function;
    }

    public String symbol() {
        return Ir.name(function);
    }

    /** Returns the name in the source, with its namespaces and template arguments, or "". */
    public String sourceName() {
        return DebugNode.ofFunction(function).map(DebugNode::qualifiedName).orElse("");
    }

    /** Returns for each parameter the name of the type that it points to, without typedefs and qualifiers, or "". */
    public List<String> pointees() {
        List<String> pointees =
                DebugNode.ofFunction(function).map(DebugNode::pointees).orElse(List.of());
        // The ABI may drop an empty struct, and then the two lists cannot be paired.
        return pointees.size() == LLVMCountParams(function) ? pointees : List.of();
    }

    public void setName(String name) {
        Attributes.setString(function, IrAttributes.NAME, name);
    }

    public void setElement(int parameter, ElementType element) {
        Attributes.setString(function, parameter + 1, IrAttributes.ELEMENT, element.toString());
    }
}
