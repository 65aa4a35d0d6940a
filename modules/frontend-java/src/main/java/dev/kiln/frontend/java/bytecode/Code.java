package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.ConstantDynamicEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A method's instructions, with the constant pool and the labels resolved. */
public final class Code {
    /** A {@code try} block, by the indices of its first instruction and of its handler's. */
    public record Guard(int start, int handler) {}

    public final List<Op> ops = new ArrayList<>();
    public final List<Guard> guards = new ArrayList<>();
    public final int locals;
    private final CodeAttribute attribute;
    private final int[] indexAtOffset;

    Code(CodeModel model) {
        attribute = (CodeAttribute) model;
        locals = attribute.maxLocals();
        indexAtOffset = new int[Math.clamp(attribute.codeLength(), 0, 1 << 16)];
        Arrays.fill(indexAtOffset, -1);
        List<Instruction> instructions = new ArrayList<>();
        int line = 0;
        int offset = 0;
        for (CodeElement element : model.elementList()) {
            if (element instanceof LineNumber number) {
                line = number.line();
            } else if (element instanceof Instruction instruction) {
                indexAtOffset[offset] = ops.size();
                offset += instruction.sizeInBytes();
                instructions.add(instruction);
                ops.add(new Op(instruction.opcode(), line));
            }
        }
        for (int i = 0; i < ops.size(); i++) {
            decode(instructions.get(i), ops.get(i));
        }
        for (ExceptionCatch guard : model.exceptionHandlers()) {
            guards.add(new Guard(index(guard.tryStart()), index(guard.handler())));
        }
        if (ops.getLast().fallsThrough()) {
            throw new IllegalArgumentException("it runs past its end");
        }
    }

    private void decode(Instruction instruction, Op op) {
        switch (op.opcode.kind()) {
            case LOAD -> op.operand = ((LoadInstruction) instruction).slot();
            case STORE -> op.operand = ((StoreInstruction) instruction).slot();
            case INCREMENT -> {
                op.operand = ((IncrementInstruction) instruction).slot();
                op.constant = ((IncrementInstruction) instruction).constant();
            }
            case CONSTANT -> {
                // A dynamic constant may refer to itself, which the class-file API would follow without end.
                boolean dynamic = instruction instanceof ConstantInstruction.LoadConstantInstruction load
                        && load.constantEntry() instanceof ConstantDynamicEntry;
                Object value = dynamic ? null : ((ConstantInstruction) instruction).constantValue();
                op.constant = value instanceof Number || value instanceof String ? value : null;
                op.descriptor = ((ConstantInstruction) instruction)
                        .typeKind()
                        .upperBound()
                        .descriptorString();
            }
            case BRANCH -> op.targets = new int[] {index(((BranchInstruction) instruction).target())};
            case TABLE_SWITCH -> {
                var table = (TableSwitchInstruction) instruction;
                cases(op, table.cases(), table.defaultTarget());
            }
            case LOOKUP_SWITCH -> {
                var lookup = (LookupSwitchInstruction) instruction;
                cases(op, lookup.cases(), lookup.defaultTarget());
            }
            case FIELD_ACCESS -> member(op, ((FieldInstruction) instruction).field());
            case INVOKE -> member(op, ((InvokeInstruction) instruction).method());
            case INVOKE_DYNAMIC -> {
                var call = ((InvokeDynamicInstruction) instruction).invokedynamic();
                op.owner =
                        call.bootstrap().bootstrapMethod().reference().owner().asInternalName();
                op.name = call.name().stringValue();
                op.descriptor = call.typeSymbol().descriptorString();
                op.labels = new ArrayList<>();
                for (var argument : call.bootstrap().arguments()) {
                    op.labels.add(
                            argument instanceof ClassEntry type
                                    ? type.asInternalName()
                                    : argument instanceof StringEntry name ? "." + name.stringValue() : "");
                    if (argument instanceof MethodHandleEntry handle) {
                        op.body = new Op(Opcode.INVOKESTATIC, op.line);
                        member(op.body, handle.reference());
                    }
                }
            }
            case NEW_OBJECT ->
                op.owner = ((NewObjectInstruction) instruction).className().asInternalName();
            case TYPE_CHECK ->
                op.owner = ((TypeCheckInstruction) instruction).type().asInternalName();
            case NEW_PRIMITIVE_ARRAY -> {
                var element = ((NewPrimitiveArrayInstruction) instruction).typeKind();
                newArray(op, "[" + element.upperBound().descriptorString(), 1);
            }
            case NEW_REF_ARRAY ->
                newArray(op, "[" + descriptor(((NewReferenceArrayInstruction) instruction).componentType()), 1);
            case NEW_MULTI_ARRAY -> {
                var array = (NewMultiArrayInstruction) instruction;
                newArray(op, descriptor(array.arrayType()), array.dimensions());
            }
            default -> {}
        }
    }

    private static String descriptor(ClassEntry type) {
        return type.asSymbol().descriptorString();
    }

    private static void newArray(Op op, String descriptor, int dimensions) {
        op.descriptor = descriptor;
        op.operand = dimensions;
    }

    private static void member(Op op, MemberRefEntry member) {
        op.owner = member.owner().asInternalName();
        op.name = member.name().stringValue();
        op.descriptor = member.type().stringValue();
    }

    private void cases(Op op, List<SwitchCase> cases, Label otherwise) {
        op.keys = new int[cases.size()];
        op.targets = new int[cases.size() + 1];
        for (int i = 0; i < cases.size(); i++) {
            op.keys[i] = cases.get(i).caseValue();
            op.targets[i] = index(cases.get(i).target());
        }
        op.targets[cases.size()] = index(otherwise);
    }

    private int index(Label label) {
        int index = indexAtOffset[attribute.labelToBci(label)];
        if (index < 0) {
            throw new IllegalArgumentException("it jumps into an instruction");
        }
        return index;
    }
}
