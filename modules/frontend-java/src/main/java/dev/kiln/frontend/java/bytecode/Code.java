package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's instructions, numbered from 0, with their lines and with labels turned into those numbers. */
public final class Code {
    /** A {@code try} block, by the indices of its first instruction and of its handler's. */
    public record Guard(int start, int handler) {}

    public final List<Instruction> instructions = new ArrayList<>();
    public final List<Guard> guards = new ArrayList<>();
    public final int locals;
    private final CodeAttribute attribute;
    private final int[] indexAtOffset;
    private final int[] lines;
    private final List<Jump> jumps = new ArrayList<>();
    private @Nullable ControlFlow flow;
    private @Nullable Liveness liveness;

    Code(CodeModel model) {
        attribute = (CodeAttribute) model;
        locals = attribute.maxLocals();
        indexAtOffset = new int[Math.clamp(attribute.codeLength(), 0, 1 << 16)];
        lines = new int[indexAtOffset.length];
        Arrays.fill(indexAtOffset, -1);
        int line = 0;
        int offset = 0;
        for (CodeElement element : model.elementList()) {
            if (element instanceof LineNumber number) {
                line = number.line();
            } else if (element instanceof Instruction instruction) {
                indexAtOffset[offset] = instructions.size();
                lines[instructions.size()] = line;
                offset += instruction.sizeInBytes();
                instructions.add(instruction);
            }
        }
        for (Instruction instruction : instructions) {
            resolve(instruction);
            jumps.add(jumpOf(instruction));
        }
        for (ExceptionCatch guard : model.exceptionHandlers()) {
            guards.add(new Guard(index(guard.tryStart()), index(guard.handler())));
        }
        if (fallsThrough(size() - 1)) {
            throw new IllegalArgumentException("it runs past its end");
        }
    }

    public synchronized ControlFlow flow() {
        if (flow == null) {
            flow = new ControlFlow(this);
        }
        return flow;
    }

    public synchronized Liveness liveness() {
        if (liveness == null) {
            liveness = new Liveness(this, flow().hasLoops());
        }
        return liveness;
    }

    /** Returns whether javac made a guard: for a record pattern's accessors, or for {@code synchronized}. */
    boolean isImplicit(Guard guard) {
        for (int i = guard.handler(); i < Math.min(guard.handler() + 3, size()); i++) {
            if (opcode(i) == Opcode.MONITOREXIT
                    || (at(i) instanceof NewObjectInstruction creation
                            && creation.className().asSymbol().equals(Library.MATCH_EXCEPTION))) {
                return true;
            }
        }
        return false;
    }

    public int size() {
        return instructions.size();
    }

    public Instruction at(int index) {
        return instructions.get(index);
    }

    public Opcode opcode(int index) {
        return at(index).opcode();
    }

    public int line(int index) {
        return lines[index];
    }

    /** Returns where an instruction may jump, which for most is nowhere. */
    public Jump jump(int index) {
        return jumps.get(index);
    }

    /** Returns whether the next instruction can run straight after this one. */
    public boolean fallsThrough(int index) {
        Opcode opcode = opcode(index);
        return switch (opcode.kind()) {
            case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH, DISCONTINUED_RET -> false;
            default -> opcode != Opcode.GOTO && opcode != Opcode.GOTO_W;
        };
    }

    /** The class-file API reads the constant pool lazily. Reading it now shows any damage in one place. */
    @SuppressWarnings("ReturnValueIgnored")
    private static void resolve(Instruction instruction) {
        switch (instruction.opcode().kind()) {
            case CONSTANT -> Operands.constant(instruction);
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> Operands.newArrayType(instruction);
            case NEW_OBJECT -> ((NewObjectInstruction) instruction).className().asSymbol();
            case TYPE_CHECK -> ((TypeCheckInstruction) instruction).type().asSymbol();
            case FIELD_ACCESS -> FieldRef.of((FieldInstruction) instruction);
            case INVOKE_DYNAMIC -> Operands.dynamicCall((InvokeDynamicInstruction) instruction);
            default -> {}
        }
        Operands.reachedMethod(instruction);
    }

    private Jump jumpOf(Instruction instruction) {
        if (instruction instanceof BranchInstruction branch) {
            return cases(List.of(), branch.target());
        }
        if (instruction instanceof TableSwitchInstruction table) {
            return cases(table.cases(), table.defaultTarget());
        }
        return instruction instanceof LookupSwitchInstruction lookup
                ? cases(lookup.cases(), lookup.defaultTarget())
                : Jump.NONE;
    }

    private Jump cases(List<SwitchCase> cases, Label otherwise) {
        List<Integer> keys = new ArrayList<>();
        List<Integer> targets = new ArrayList<>();
        for (SwitchCase one : cases) {
            keys.add(one.caseValue());
            targets.add(index(one.target()));
        }
        targets.add(index(otherwise));
        return new Jump(keys, targets);
    }

    private int index(Label label) {
        int index = indexAtOffset[attribute.labelToBci(label)];
        if (index < 0) {
            throw new IllegalArgumentException("it jumps into an instruction");
        }
        return index;
    }
}
