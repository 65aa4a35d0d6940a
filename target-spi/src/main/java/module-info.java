import org.jspecify.annotations.NullMarked;

/** Values and services that targets, front ends and runtimes share. */
@NullMarked
@SuppressWarnings("module") // The modules named in qualified exports are built later.
module dev.kiln.target {
    requires static transitive org.jspecify;
    requires static jdk.jfr;
    requires jdk.unsupported;
    requires com.github.albfernandez.juniversalchardet;

    exports dev.kiln.target;
    exports dev.kiln.target.spi;
    exports dev.kiln.target.tool;
    exports dev.kiln.target.portable to
            dev.kiln.llvm,
            dev.kiln.host,
            dev.kiln.runtime,
            dev.kiln.nvptx,
            dev.kiln.frontend.java,
            dev.kiln.frontend.mlir,
            dev.kiln.frontend.cpp;
    exports dev.kiln.target.codec to
            dev.kiln.compiler,
            dev.kiln.runtime;
    exports dev.kiln.target.store to
            dev.kiln.compiler,
            dev.kiln.runtime;
    exports dev.kiln.target.source to
            dev.kiln.compiler,
            dev.kiln.runtime,
            dev.kiln.frontend.java,
            dev.kiln.jvm;
    exports dev.kiln.target.jar to
            dev.kiln.frontend.java;
    exports dev.kiln.target.process to
            dev.kiln.compiler,
            dev.kiln.runtime,
            dev.kiln.jvm,
            dev.kiln.host,
            dev.kiln.nvptx;
    exports dev.kiln.target.internal to
            dev.kiln.compiler,
            dev.kiln.runtime,
            dev.kiln.jvm,
            dev.kiln.host,
            dev.kiln.llvm,
            dev.kiln.rocdl,
            dev.kiln.frontend.java,
            dev.kiln.frontend.mlir,
            dev.kiln.frontend.cpp,
            dev.kiln.nvptx;

    uses dev.kiln.target.spi.NativeJars;
}
