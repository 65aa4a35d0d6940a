package dev.kiln.nvptx.matrix;

/**
 * Writes out the division and the square root of floats, with the same results. The assembler would call a routine for their
 * rare cases, and nvJitLink and the driver make a kernel that has any call wait for each {@code wgmma} by itself.
 */
public final class InlineArithmetic {
    /** Newton's steps are exact within this range. Beyond it they are taken in double, which can be rounded again. */
    private static final String DIVIDE = """
            {
            .reg .f32 %a, %b, %inv, %e, %q;
            .reg .f64 %A, %B, %INV, %E, %Q, %rough;
            .reg .pred %plain;
            mov.b32 %a, $2;
            neg.f32 %b, $3;
            rcp.approx.ftz.f32 %inv, $3;
            fma.rn.f32 %e, %b, %inv, 0f3F800000;
            fma.rn.f32 %inv, %inv, %e, %inv;
            mul.rn.f32 %q, %a, %inv;
            fma.rn.f32 %e, %b, %q, %a;
            fma.rn.f32 %q, %e, %inv, %q;
            abs.f32 %e, %a;
            abs.f32 %inv, %b;
            setp.gt.f32 %plain, %e, 0f21800000;
            setp.gt.and.f32 %plain, %inv, 0f21800000, %plain;
            setp.lt.and.f32 %plain, %e, 0f5D800000, %plain;
            setp.lt.and.f32 %plain, %inv, 0f5D800000, %plain;
            @%plain bra DONE;
            cvt.f64.f32 %A, %a;
            cvt.f64.f32 %B, %b;
            neg.f64 %INV, %B;
            rcp.approx.ftz.f64 %INV, %INV;
            mul.rn.f64 %rough, %A, %INV;
            fma.rn.f64 %E, %B, %INV, 0d3FF0000000000000;
            fma.rn.f64 %E, %E, %E, %E;
            fma.rn.f64 %INV, %INV, %E, %INV;
            mul.rn.f64 %Q, %A, %INV;
            fma.rn.f64 %E, %B, %Q, %A;
            fma.rn.f64 %Q, %E, %INV, %Q;
            abs.f64 %E, %Q;
            setp.gt.f64 %plain, %E, 0d0000000000000000;
            selp.f64 %Q, %Q, %rough, %plain;
            cvt.rn.f32.f64 %q, %Q;
            DONE:
            mov.b32 $1, %q;
            }""";

    private static final String ROOT = """
            {
            .reg .f32 %x;
            .reg .f64 %X, %G, %H, %E;
            .reg .pred %own;
            mov.b32 %x, $2;
            cvt.f64.f32 %X, %x;
            rsqrt.approx.ftz.f64 %H, %X;
            mul.rn.f64 %G, %X, %H;
            mul.rn.f64 %H, %H, 0dBFE0000000000000;
            fma.rn.f64 %E, %G, %H, 0d3FE0000000000000;
            fma.rn.f64 %G, %G, %E, %G;
            fma.rn.f64 %H, %H, %E, %H;
            neg.f64 %X, %X;
            fma.rn.f64 %E, %G, %G, %X;
            fma.rn.f64 %G, %E, %H, %G;
            setp.eq.f32 %own, %x, 0f00000000;
            setp.eq.or.f32 %own, %x, 0f7F800000, %own;
            @!%own cvt.rn.f32.f64 %x, %G;
            mov.b32 $1, %x;
            }""";

    private static final String OPERAND = "\\s*([%\\w]+)";

    private InlineArithmetic() {}

    /** Returns the PTX of a module, changed if its tiles use Hopper's form. */
    public static String apply(String ptx) {
        if (!ptx.contains(Slots.VARIABLE)) {
            return ptx;
        }
        return ptx.replaceAll("(?m)^\\trcp\\.rn\\.f32" + OPERAND + ",", "\tdiv.rn.f32 $1, 0f3F800000,")
                .replaceAll(
                        "(?m)^\\tdiv\\.rn\\.f32" + OPERAND + "," + OPERAND + "," + OPERAND + ";", withOwnNames(DIVIDE))
                .replaceAll("(?m)^\\tsqrt\\.rn\\.f32" + OPERAND + "," + OPERAND + ";", withOwnNames(ROOT));
    }

    /** An operand in a user's assembly may have the name of one of these registers. */
    private static String withOwnNames(String assembly) {
        return assembly.replace("%", "%kiln_");
    }
}
