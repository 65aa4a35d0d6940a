import org.jspecify.annotations.NullMarked;

/** Java methods as kernels: class files, jars and source, to portable LLVM IR. */
@NullMarked
module dev.kiln.frontend.java {
    requires static transitive org.jspecify;
    requires dev.kiln.gpu;
    requires dev.kiln.target;
    requires static java.compiler;
    requires static jdk.compiler;

    provides dev.kiln.target.spi.Frontend with
            dev.kiln.frontend.java.JavaFrontend;
    provides dev.kiln.target.source.JavaSource with
            dev.kiln.frontend.java.KernelClasses;
}
