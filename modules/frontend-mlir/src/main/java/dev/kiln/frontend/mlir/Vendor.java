package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.syntax.Operation;

/** The two sets of dialects that MLIR lowers GPU code through. */
enum Vendor {
    NVIDIA("nvvm", "nvgpu"),
    AMD("rocdl", "amdgpu");

    private final String dialect;
    private final String higherDialect;

    Vendor(String dialect, String higherDialect) {
        this.dialect = dialect;
        this.higherDialect = higherDialect;
    }

    /** Returns the dialect of the vendor's intrinsics. */
    String dialect() {
        return dialect;
    }

    String targetAttribute() {
        return "#" + dialect + ".target";
    }

    boolean owns(Operation operation) {
        return operation.dialect().equals(dialect) || operation.dialect().equals(higherDialect);
    }

    Vendor other() {
        return this == NVIDIA ? AMD : NVIDIA;
    }
}
