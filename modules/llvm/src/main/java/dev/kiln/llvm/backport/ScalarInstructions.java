package dev.kiln.llvm.backport;

import dev.kiln.llvm.backport.InlineAssembly.Writer;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PTX for the newer intrinsics that compute on registers: conversions, arithmetic, bit fields and special registers. */
final class ScalarInstructions {
    private static final String ROUNDING = "(\\.r[nzmps])";

    /** An intrinsic's name, and its instruction in terms of that name's groups. Operands follow in the call's order. */
    private record Rule(Pattern name, String opcode) {
        Rule(String name, String opcode) {
            this(Pattern.compile(name), opcode);
        }
    }

    private static final List<Rule> RULES = List.of(
            new Rule("(add|fma)" + ROUNDING + "(\\.ftz|)\\.sat\\.f", "$1$2$3.sat.f32"),
            new Rule("tanh\\.approx\\.f32", "tanh.approx.f32"),
            new Rule("ex2\\.approx\\.ftz\\.bf16", "ex2.approx.ftz.bf16"),
            new Rule("ex2\\.approx\\.ftz\\.v2bf16", "ex2.approx.ftz.bf16x2"),
            new Rule("fabs\\.ftz\\.f16", "abs.ftz.f16"),
            new Rule("fabs\\.ftz\\.v2f16", "abs.ftz.f16x2"),
            new Rule("bmsk\\.(clamp|wrap)", "bmsk.$1.b32"),
            new Rule("sext\\.(clamp|wrap)", "szext.$1.s32"),
            new Rule("zext\\.(clamp|wrap)", "szext.$1.u32"),
            new Rule("prmt\\.([bf]4e)", "prmt.b32.$1"),
            new Rule("f2(f16)" + ROUNDING + "(.*)", "cvt$2$3.$1.f32"),
            new Rule("f2(bf16)" + ROUNDING + "(.*satfinite)", "cvt$2$3.$1.f32"),
            new Rule("ff2(b?f16x2)(\\.rs.*|\\.r[nz].*satfinite)", "cvt$2.$1.f32"),
            new Rule("ff\\.to\\.(e2m3x2|e3m2x2|ue8m0x2)" + ROUNDING + "(\\.relu|)(\\.satfinite|)", "cvt$2$4$3.$1.f32"),
            new Rule("(e2m3x2|e3m2x2)\\.to\\.f16x2(\\.rn.*)", "cvt$2.f16x2.$1"),
            new Rule("bf16x2\\.to\\.ue8m0x2(.*)", "cvt$1.ue8m0x2.bf16x2"),
            new Rule("ue8m0x2\\.to\\.bf16x2", "cvt.rn.bf16x2.ue8m0x2"));

    private ScalarInstructions() {}

    /** Takes an intrinsic's name after {@code llvm.nvvm.}. */
    static @Nullable Writer writerOf(String name) {
        for (Rule rule : RULES) {
            Matcher match = rule.name().matcher(name);
            if (match.matches()) {
                var opcode = new StringBuilder();
                match.appendReplacement(opcode, rule.opcode());
                return pure(call -> opcode + " " + inOrder(call));
            }
        }
        return irregular(name);
    }

    private static @Nullable Writer irregular(String name) {
        String relu = name.contains(".relu") ? ".relu" : "";
        // A pair of 4-bit floats is one byte, and LLVM has no register for that.
        if (name.startsWith("ff.to.e2m1x2.rn")) {
            return pure(call -> "{ .reg .b8 pair; cvt.rn.satfinite" + relu + ".e2m1x2.f32 pair, " + call.register(0)
                    + ", " + call.register(1) + "; cvt.u16.u8 " + call.result() + ", pair; }");
        } else if (name.startsWith("e2m1x2.to.f16x2.rn")) {
            return pure(call -> "{ .reg .b8 pair; cvt.u8.u16 pair, " + call.register(0) + "; cvt.rn" + relu
                    + ".f16x2.e2m1x2 " + call.result() + ", pair; }");
        } else if (name.matches("f32x4\\.to\\.e\\dm\\dx4\\.rs.*")) {
            String type = name.split("\\.", -1)[2];
            return pure(call -> "cvt.rs" + relu + ".satfinite." + type + ".f32 " + call.result() + ", " + call.lanes(0)
                    + ", " + call.register(1));
        } else if (name.matches("prmt\\.(ecl|ecr|rc8|rc16)")) {
            return pure(call -> name.replace(".", ".b32.") + " " + call.result() + ", " + call.register(0) + ", 0, "
                    + call.register(1));
        } else if (name.matches("read\\.ptx\\.sreg\\.((aggr|dynamic|total)_smem_size|globaltimer\\.lo)")) {
            return call -> "mov.u32 " + call.result() + ", %"
                    + name.substring("read.ptx.sreg.".length()).replace('.', '_');
        } else if (name.startsWith("redux.sync.fm")) {
            return call -> name.replace(".fm", ".m") + ".f32 " + inOrder(call);
        }
        return name.equals("pm.event.mask") ? call -> "pmevent.mask " + call.immediate(0) : null;
    }

    private static String inOrder(InlineAssembly call) {
        var operands = new StringJoiner(", ").add(call.result());
        for (int i = 0; i < call.count(); i++) {
            operands.add(call.register(i));
        }
        return operands.toString();
    }

    private static Writer pure(Writer writer) {
        return call -> {
            call.markPure();
            return writer.write(call);
        };
    }
}
