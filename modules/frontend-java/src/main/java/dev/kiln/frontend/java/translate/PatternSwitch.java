package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Op;
import java.util.Arrays;

/** A {@code switch} on patterns. The value's exact class is known, so only the cases that it can match are kept. */
final class PatternSwitch {
    private PatternSwitch() {}

    /**
     * Translates the call that finds the first matching case from {@code restart} on, and the jump to that case.
     * Returns false, having done nothing, if the switch is of a kind that a kernel cannot have.
     */
    static boolean translate(BlockTranslator code, Op call, Value value, Value restart) {
        Op next = code.next();
        boolean known = value.is(Type.Kind.RECORD) || value.is(Type.Kind.ENUM) || value.is(Type.Kind.BOX);
        if (!known || call.labels.contains("") || next == null || next.keys.length == 0) {
            return false;
        }
        var jump = new Op(next.opcode, next.line);
        int[] keys = new int[call.labels.size()];
        int count = 0;
        Value chosen = Value.constant(call.labels.size());
        for (int i = call.labels.size() - 1; i >= 0; i--) {
            String matches = matches(code, value, call.labels.get(i));
            if (!matches.equals("false")) {
                keys[count++] = i;
                chosen = select(
                        code,
                        code.numbers.compare("le", restart, Value.constant(i)),
                        select(code, matches, Value.constant(i), chosen),
                        chosen);
            }
        }
        jump.keys = Arrays.copyOf(keys, count);
        jump.targets = new int[count + 1];
        for (int i = 0; i <= count; i++) {
            jump.targets[i] = next.targetOf(i < count ? keys[i] : call.labels.size());
        }
        code.index++;
        code.push(chosen);
        code.switchOn(jump);
        return true;
    }

    private static String matches(BlockTranslator code, Value value, String label) {
        Classes classes = code.program.classes;
        String actual = value.type.className();
        if (!label.startsWith(".")) {
            return String.valueOf(classes.inherits(actual, label));
        }
        int ordinal = classes.lineage(actual).getFirst().enumConstants().indexOf(label.substring(1));
        return code.numbers.compare("eq", value, Value.constant(ordinal));
    }

    private static Value select(BlockTranslator code, String flag, Value ifSet, Value otherwise) {
        return switch (flag) {
            case "true" -> ifSet;
            case "false" -> otherwise;
            default -> code.out.select(flag, ifSet, otherwise);
        };
    }
}
