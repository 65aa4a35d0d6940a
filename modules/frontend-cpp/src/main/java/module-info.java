import org.jspecify.annotations.NullMarked;

/** CUDA and HIP C++ as kernels. */
@NullMarked
module dev.kiln.frontend.cpp {
    requires dev.kiln.llvm;
    requires static transitive org.jspecify;

    provides dev.kiln.target.spi.Frontend with
            dev.kiln.frontend.cpp.CppFrontend;
}
