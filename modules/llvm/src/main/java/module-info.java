import org.jspecify.annotations.NullMarked;

/** The LLVM pipeline that targets share. */
@NullMarked
@SuppressWarnings("module") // The modules named in the qualified exports are built later.
module dev.kiln.llvm {
    requires transitive dev.kiln.target;
    requires org.bytedeco.llvm;
    requires static transitive org.jspecify;

    exports dev.kiln.llvm;
    exports dev.kiln.llvm.edit to
            dev.kiln.host,
            dev.kiln.nvptx;
    exports dev.kiln.llvm.internal to
            dev.kiln.host;
    exports dev.kiln.llvm.lines to
            dev.kiln.host,
            dev.kiln.nvptx;
    exports dev.kiln.llvm.source to
            dev.kiln.frontend.cpp;
}
