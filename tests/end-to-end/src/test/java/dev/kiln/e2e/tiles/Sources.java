package dev.kiln.e2e.tiles;

import dev.kiln.compiler.Compiler;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;

/** Compiles the body of a tile kernel, which starts on line 2 of {@code K.java} and has a matrix of each element. */
final class Sources {
    private Sources() {}

    static KernelModule module(String annotations, String body) {
        return KernelModule.of(
                        "java",
                        "K.java",
                        "import dev.kiln.gpu.*; import dev.kiln.tile.*; class K { " + annotations
                                + " static void k(int n,"
                                + " FloatView2D fs, RecordView2D<Half> hs, RecordView2D<BFloat16> bs, ByteView2D ys,"
                                + " IntView2D is, LongView2D ls) { Matrix f32 = Matrix.of(fs), f16 = Matrix.of(hs),"
                                + " bf16 = Matrix.of(bs), i8 = Matrix.of(ys), i32 = Matrix.of(is);\n" + body + "}}")
                .withKernel("k");
    }

    static GpuObject compile(KernelModule module, String target, Format format) {
        return Compiler.create()
                .compile(
                        module,
                        TargetAttribute.parse(target),
                        CompileOptions.defaults().withFormat(format))
                .objects()
                .getFirst();
    }
}
