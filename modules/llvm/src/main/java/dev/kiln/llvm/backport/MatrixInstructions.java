package dev.kiln.llvm.backport;

import dev.kiln.llvm.backport.InlineAssembly.Writer;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PTX for the newer forms of {@code mma}: sparse, block-scaled, on floats of 8 bits and fewer, and on wider doubles. */
final class MatrixInstructions {
    private static final Pattern NAME = Pattern.compile(
            "mma(?<sparse>\\.sp|)(?<ordered>\\.ordered\\.metadata|)(?<scaled>\\.block\\.scale|)(?<shape>\\.m16n8k\\d+\\.row\\.col)"
                    + "(?:(?:\\.kind)?\\.(?<kind>f8f6f4|mxf\\w+))?(?:\\.scale\\.(?<vector>\\d)x)?(?<clamp>\\.satfinite|)\\.(?<types>.+)");

    /** A block scale is three arguments for each of A and B: its data, a byte and a thread. */
    private static final int SCALE_ARGUMENTS = 6;

    private MatrixInstructions() {}

    /** Takes an intrinsic's name after {@code llvm.nvvm.}. */
    static @Nullable Writer writerOf(String name) {
        Matcher form = NAME.matcher(name);
        if (!form.matches()) {
            return null;
        }
        boolean sparse = !form.group("sparse").isEmpty();
        boolean scaled = !form.group("scaled").isEmpty();
        String opcode = "mma" + form.group("sparse") + (form.group("ordered").isEmpty() ? "" : "::ordered_metadata")
                + ".sync.aligned" + form.group("shape")
                + (form.group("kind") == null ? "" : ".kind::" + form.group("kind"))
                + (scaled ? ".block_scale" : "")
                + (form.group("vector") == null ? "" : ".scale_vec::" + form.group("vector") + "X")
                + form.group("clamp") + "." + allTypes(form.group("types"));
        return call -> opcode + " " + operands(call, sparse, scaled);
    }

    /** Returns the types of D, A, B and C, of which a name spells only those that tell it from the others. */
    private static String allTypes(String named) {
        String[] types = named.split("\\.", -1);
        String last = types[types.length - 1];
        if (types.length > 2) {
            return named;
        }
        return switch (types[0]) {
            case "f16", "f32" -> types[0] + ".f16.f16." + last;
            case "f64" -> "f64.f64.f64.f64";
            case "bf16", "tf32" -> "f32." + last + "." + last + ".f32";
            default -> "s32." + types[0] + "." + last + ".s32";
        };
    }

    private static String operands(InlineAssembly call, boolean sparse, boolean scaled) {
        int end = call.count() - (sparse ? 2 : 0) - (scaled ? SCALE_ARGUMENTS : 0);
        int c = end - call.resultCount();
        // A has twice as many rows as B has columns, and half of a sparse A is left out.
        int b = sparse ? c / 2 : c * 2 / 3;
        var operands = new StringJoiner(", ").add(call.resultVector());
        operands.add(call.vector(0, b)).add(call.vector(b, c)).add(call.vector(c, end));
        if (sparse) {
            operands.add(call.register(end)).add(Long.toString(call.immediate(end + 1)));
        }
        for (int scale = call.count() - SCALE_ARGUMENTS; scaled && scale < call.count(); scale += 3) {
            operands.add(call.register(scale)).add(call.vector(scale + 1, scale + 3));
        }
        return operands.toString();
    }
}
