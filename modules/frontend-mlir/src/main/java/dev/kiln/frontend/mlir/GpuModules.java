package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.syntax.Lexer;
import dev.kiln.frontend.mlir.syntax.Operation;
import java.util.List;

/** Chooses the {@code gpu.module}s that a target compiles. */
final class GpuModules {
    static final String NAME = "gpu.module";

    private static final String PLAIN_MODULE = "builtin.module";

    private GpuModules() {}

    /** Removes the modules that only the other vendor can compile, and returns whether there were any. */
    static boolean keepThoseFor(Vendor vendor, Operation root, MlirSource source) {
        if (root.all(NAME).isEmpty()) {
            throw source.error((source.text().isBlank() ? "it is empty, so " : "")
                    + "it has no gpu.module. Put the kernels in one, each as a gpu.func marked kernel");
        }
        Vendor other = vendor.other();
        boolean removed = root.rewrite(operation -> isOnlyFor(other, operation) ? List.of() : List.of(operation));
        if (root.all(NAME).isEmpty()) {
            throw source.error("each gpu.module in it is written in the " + other.dialect() + " dialect, which this"
                    + " target cannot compile. Use the attached target, or the operations of the gpu dialect");
        }
        return removed;
    }

    /** Leaves only modules. Launches in host code would no longer fit the kernels that Kiln has rewritten. */
    static void removeHostCode(Operation module) {
        module.members().removeIf(member -> !member.is(NAME) && !member.is(PLAIN_MODULE));
        module.members().stream().filter(member -> member.is(PLAIN_MODULE)).forEach(GpuModules::removeHostCode);
    }

    private static boolean isOnlyFor(Vendor vendor, Operation module) {
        return module.is(NAME)
                && isAttached(vendor, module)
                && !isAttached(vendor.other(), module)
                && module.all().stream().anyMatch(vendor::owns);
    }

    private static boolean isAttached(Vendor vendor, Operation module) {
        return module.array("targets").stream().anyMatch(target -> new Lexer(target).sees(vendor.targetAttribute()));
    }
}
