package dev.kiln.frontend.java.intrinsic;

import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_String;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import java.lang.constant.ClassDesc;
import org.jspecify.annotations.Nullable;

/** Finds a method's row. Each part of the table is built when a kernel first calls into its library. */
public final class Intrinsics {
    private Intrinsics() {}

    /** Takes the method as its own class declares it. */
    public static @Nullable Intrinsic find(MethodRef method) {
        ClassDesc owner = method.owner();
        if (owner.equals(CD_String)
                || owner.equals(CD_List)
                || owner.equals(Library.SUBSTITUTES)
                || owner.equals(Library.KOTLIN)) {
            return RareIntrinsics.TABLE.rows.get(method);
        }
        if (!Library.contains(owner)) {
            return null;
        }
        return (Library.isJdk(owner) ? JdkIntrinsics.TABLE : GpuIntrinsics.TABLE).rows.get(method);
    }
}
