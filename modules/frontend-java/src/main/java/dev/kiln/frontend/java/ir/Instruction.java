package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instruction. The {@link Builder} method of the same name as its form shows which parts it has.
 *
 * @param variant which of the {@link Operations} of its form it is
 * @param type the type that it allocates or indexes, or whose alignment a wide access has
 */
public record Instruction(
        Form form,
        @Nullable Register result,
        List<? extends Operand> operands,
        List<Label> labels,
        @Nullable Enum<?> variant,
        @Nullable IrType type,
        @Nullable Callee callee) {
    public enum Form {
        BINARY,
        NEGATE,
        FREEZE,
        COMPARE_INTEGERS,
        COMPARE_FLOATS,
        CAST,
        SELECT,
        EXTRACT,
        INSERT,
        EXTRACT_LANE,
        INSERT_LANE,
        ALLOCATE,
        ADDRESS,
        LOAD,
        STORE,
        ATOMIC_LOAD,
        ATOMIC_STORE,
        ATOMIC,
        COMPARE_EXCHANGE,
        FENCE,
        CALL,
        PHI,
        JUMP,
        BRANCH,
        RARE_BRANCH,
        SWITCH,
        RETURN,
        UNREACHABLE,
        /** The metadata of the instruction before it. */
        ANNOTATION,
        /** The place in the source of the instructions after it. */
        LINE
    }
}
