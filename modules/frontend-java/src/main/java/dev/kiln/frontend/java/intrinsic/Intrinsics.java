package dev.kiln.frontend.java.intrinsic;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import org.jspecify.annotations.Nullable;

/** Finds a method's row. Each half of the table is built when a kernel first calls into its library. */
public final class Intrinsics {
    private Intrinsics() {}

    /** Takes the method as its own class declares it. */
    public static @Nullable Intrinsic find(MethodRef method) {
        if (!Library.contains(method.owner())) {
            return null;
        }
        return (Library.isJdk(method.owner()) ? JdkIntrinsics.TABLE : GpuIntrinsics.TABLE).rows.get(method);
    }
}
