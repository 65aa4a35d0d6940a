package dev.kiln.rocdl;

import dev.kiln.target.internal.TileTarget;
import java.util.Map;

/**
 * An MFMA or a WMMA, and the function by which a form of tiles calls it.
 *
 * @param fragment the type of a lane's part of each factor
 */
record MatrixInstruction(String intrinsic, String fragment) {
    /** By the form's method, the element, and the words of a fragment. */
    private static final Map<String, MatrixInstruction> ALL = Map.of(
            "mfma.F16.2", new MatrixInstruction("mfma.f32.16x16x16f16", "<4 x half>"),
            "mfma.BF16.2", new MatrixInstruction("mfma.f32.16x16x16bf16.1k", "<4 x i16>"),
            "mfma.I8.1", new MatrixInstruction("mfma.i32.16x16x16i8", "i32"),
            "mfma.I8.2", new MatrixInstruction("mfma.i32.16x16x32.i8", "i64"),
            "wmma.F16.8", new MatrixInstruction("wmma.f32.16x16x16.f16.v8f32.v16f16", "<16 x half>"),
            "wmma.BF16.8", new MatrixInstruction("wmma.f32.16x16x16.bf16.v8f32.v16i16", "<16 x i16>"),
            "wmma.I8.4", new MatrixInstruction("wmma.i32.16x16x16.iu8.v8i32.v4i32", "<4 x i32>"),
            "wmma.F16.4", new MatrixInstruction("wmma.f32.16x16x16.f16.v8f32.v8f16", "<8 x half>"),
            "wmma.BF16.4", new MatrixInstruction("wmma.f32.16x16x16.bf16.v8f32.v8i16", "<8 x i16>"),
            "wmma.I8.2", new MatrixInstruction("wmma.i32.16x16x16.iu8.v8i32.v2i32", "<2 x i32>"));

    /** It calls helpers in {@code tile.ll}. */
    private static final String FUNCTION = """
            define void @NAME(ptr %sums, i32 %at, i32 %stride, ptr %as, i32 %a.index, ptr %bs, i32 %b.index) {
              %a.at = call ptr @word(ptr %as, i32 %a.index)
              %b.at = call ptr @word(ptr %bs, i32 %b.index)
              %a = load FRAGMENT, ptr %a.at, align 4
              %b = load FRAGMENT, ptr %b.at, align 4
              %before = call <RUN x i32> @loadRUN(ptr %sums, i32 %at, i32 %stride)
              %c = bitcast <RUN x i32> %before to <RUN x SUM>
              %d = call <RUN x SUM> @llvm.amdgcn.CALL
              %after = bitcast <RUN x SUM> %d to <RUN x i32>
              call void @storeRUN(<RUN x i32> %after, ptr %sums, i32 %at, i32 %stride)
              ret void
            }
            """;

    /** Returns the IR of a function, or "" if it stands for no matrix instruction. */
    static String define(String symbol) {
        MatrixInstruction found = symbol.startsWith(TileTarget.INSTRUCTION)
                ? ALL.get(symbol.substring(TileTarget.INSTRUCTION.length()))
                : null;
        return found == null ? "" : found.function().replace("NAME", symbol);
    }

    private String function() {
        boolean mfma = intrinsic.startsWith("mfma");
        boolean integers = intrinsic.contains(".i32.");
        // The flags of WMMA for integers say that both factors are signed, and that the sums wrap.
        String operands = !mfma && integers
                ? "i1 true, FRAGMENT %a, i1 true, FRAGMENT %b, <RUN x SUM> %c, i1 false"
                : "FRAGMENT %a, FRAGMENT %b, <RUN x SUM> %c" + (mfma ? ", i32 0, i32 0, i32 0" : "");
        return FUNCTION.replace("CALL", intrinsic + "(" + operands + ")")
                .replace("FRAGMENT", fragment)
                .replace("RUN", mfma ? "4" : "8")
                .replace("SUM", integers ? "i32" : "float");
    }
}
