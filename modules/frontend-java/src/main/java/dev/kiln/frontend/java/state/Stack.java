package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.target.portable.IrType;
import org.jspecify.annotations.Nullable;

/** A function's memory for local arrays. */
public interface Stack {
    /** Returns the type of the local array that starts at an address, or null if that is not known to be one. */
    IrType.@Nullable Array arrayAt(Operand address);

    /** Returns the address of memory like another local array's. The same number gives the same memory. */
    Register arrayLike(Operand model, int number);
}
