import org.jspecify.annotations.NullMarked;

/** MLIR gpu modules as kernels. */
@NullMarked
module dev.kiln.frontend.mlir {
    requires dev.kiln.target;
    requires static transitive org.jspecify;

    provides dev.kiln.target.spi.Frontend with
            dev.kiln.frontend.mlir.MlirFrontend;
}
