import org.jspecify.annotations.NullMarked;

/** CUDA and HIP C++ as kernels. */
@NullMarked
module dev.kiln.frontend.cpp {
    requires dev.kiln.llvm;
    requires dev.kiln.object.nvidia;
    requires static transitive org.jspecify;

    provides dev.kiln.target.spi.Frontend with
            dev.kiln.frontend.cpp.CppFrontend;
}
