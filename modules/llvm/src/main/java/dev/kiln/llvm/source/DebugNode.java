package dev.kiln.llvm.source;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.internal.SourcePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A function, scope or type in debug information. The C API has few getters, so fields are read as operands. */
record DebugNode(LLVMValueRef value) {
    private static final int FILE = 0;
    private static final int FILE_NAME = 0;
    private static final int FILE_FOLDER = 1;
    private static final int SCOPE = 1;
    private static final int NAME = 2;
    private static final int BASE_TYPE = 3;
    private static final int TYPE_LIST = 3;
    private static final int FUNCTION_TYPE = 4;

    private static final int DW_TAG_ARRAY = 0x01;
    private static final int DW_TAG_POINTER = 0x0f;
    private static final int DW_TAG_CONST = 0x26;
    /** DWARF's tags for typedef, const, volatile and restrict. */
    private static final Set<Integer> TRANSPARENT_TAGS = Set.of(0x16, DW_TAG_CONST, 0x35, 0x37);

    private static final Set<Integer> NAMED_SCOPES =
            Set.of(LLVMDINamespaceMetadataKind, LLVMDICompositeTypeMetadataKind, LLVMDISubprogramMetadataKind);

    static Optional<DebugNode> ofFunction(LLVMValueRef function) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
        return Optional.ofNullable(subprogram)
                .map(node -> new DebugNode(LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(function)), node)));
    }

    static Optional<DebugNode> ofVariable(LLVMValueRef global) {
        var context = LLVMGetTypeContext(LLVMTypeOf(global));
        return Optional.ofNullable(FunctionRewrite.attachments(global).get(LLVMGetMDKindIDInContext(context, "dbg", 3)))
                .map(node ->
                        new DebugNode(LLVMMetadataAsValue(context, LLVMDIGlobalVariableExpressionGetVariable(node))));
    }

    /** Returns whether a variable, or a type, is const. An array is if its elements are. */
    boolean isConst() {
        return operand(BASE_TYPE)
                .filter(type -> type.tag() == DW_TAG_CONST
                        || ((type.tag() == DW_TAG_ARRAY || TRANSPARENT_TAGS.contains(type.tag())) && type.isConst()))
                .isPresent();
    }

    /** Returns a name such as {@code ns::reduce<float>}, with no anonymous namespace. */
    String qualifiedName() {
        String outer = operand(SCOPE)
                .filter(scope -> NAMED_SCOPES.contains(scope.kind()))
                .map(DebugNode::qualifiedName)
                .orElse("");
        return outer.isEmpty() || name().isEmpty() ? outer + name() : outer + "::" + name();
    }

    /** Returns for each of a function's parameters the name of the type that it points to, or "". */
    List<String> pointees() {
        List<String> pointees = new ArrayList<>();
        Optional<DebugNode> types = operand(FUNCTION_TYPE).flatMap(type -> type.operand(TYPE_LIST));
        int count = types.map(list -> LLVMGetMDNodeNumOperands(list.value)).orElse(0);
        // The result type comes first.
        for (int i = 1; i < count; i++) {
            pointees.add(types.orElseThrow()
                    .operand(i)
                    .flatMap(DebugNode::underlying)
                    .filter(type -> type.tag() == DW_TAG_POINTER)
                    .flatMap(pointer -> pointer.operand(BASE_TYPE))
                    .flatMap(DebugNode::underlying)
                    .map(DebugNode::name)
                    .orElse(""));
        }
        return pointees;
    }

    /** If this is in a file of some name, moves that file, with all else that is in it. */
    void moveFile(String name, SourcePath to) {
        operand(FILE).filter(file -> file.text(FILE_NAME).equals(name)).ifPresent(file -> {
            file.setText(FILE_NAME, to.file());
            file.setText(FILE_FOLDER, to.folder());
        });
    }

    private Optional<DebugNode> underlying() {
        return TRANSPARENT_TAGS.contains(tag()) ? operand(BASE_TYPE).flatMap(DebugNode::underlying) : Optional.of(this);
    }

    private String name() {
        return text(NAME);
    }

    private String text(int index) {
        return operand(index).map(text -> Metadata.string(text.value)).orElse("");
    }

    private void setText(int index, String text) {
        var context = LLVMGetTypeContext(LLVMTypeOf(value));
        LLVMReplaceMDNodeOperandWith(value, index, LLVMMDStringInContext2(context, text, Ir.length(text)));
    }

    private int kind() {
        return LLVMGetMetadataKind(LLVMValueAsMetadata(value));
    }

    private int tag() {
        return LLVMGetDINodeTag(LLVMValueAsMetadata(value));
    }

    private Optional<DebugNode> operand(int index) {
        List<LLVMValueRef> operands = Metadata.operands(value);
        return index >= operands.size() || operands.get(index).isNull()
                ? Optional.empty()
                : Optional.of(new DebugNode(operands.get(index)));
    }
}
