import org.jspecify.annotations.NullMarked;

/** The LLVM pipeline that targets share. */
@NullMarked
@SuppressWarnings("module") // The host module is built later.
module dev.kiln.llvm {
    requires transitive dev.kiln.target;
    requires org.bytedeco.llvm;
    requires static transitive org.jspecify;

    exports dev.kiln.llvm;
    exports dev.kiln.llvm.edit to
            dev.kiln.host;
    exports dev.kiln.llvm.internal to
            dev.kiln.host;
}
