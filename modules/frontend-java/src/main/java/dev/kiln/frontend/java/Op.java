package dev.kiln.frontend.java;

import java.lang.classfile.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One decoded instruction. Which fields are set depends on the opcode; none changes after {@link Code} made it. */
final class Op {
    private static final int[] NONE = {};

    final Opcode opcode;
    final int line;

    /** A local variable's slot, or a number of dimensions. */
    int operand;

    /** A number or a string to load, or the amount of an increment. Null for any other constant. */
    @Nullable
    Object constant;

    /** The class of a member, of a bootstrap method, or that a type instruction names. */
    String owner = "";

    String name = "";

    /** The type of a member, of a new array, or of a local variable. */
    String descriptor = "";

    /** Indices of instructions. A switch has its default last. */
    int[] targets = NONE;

    int[] keys = NONE;

    /** The call that a lambda makes. */
    @Nullable
    Op body;

    /** The cases of a switch on patterns: a class, an enum constant's name after a dot, or else an empty string. */
    List<String> labels = List.of();

    Op(Opcode opcode, int line) {
        this.opcode = opcode;
        this.line = line;
    }

    /** Returns whether the next instruction can run straight after this one. */
    boolean fallsThrough() {
        return switch (opcode.kind()) {
            case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH, DISCONTINUED_RET -> false;
            default -> opcode != Opcode.GOTO && opcode != Opcode.GOTO_W;
        };
    }

    /** Returns where a switch goes for a value. */
    int targetOf(int key) {
        int i = 0;
        while (i < keys.length && keys[i] != key) {
            i++;
        }
        return targets[i];
    }

    /** Returns the member as a user would write it. */
    String member() {
        return ClassInfo.simpleName(owner) + "." + name;
    }
}
