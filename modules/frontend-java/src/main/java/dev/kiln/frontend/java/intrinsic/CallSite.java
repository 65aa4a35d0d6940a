package dev.kiln.frontend.java.intrinsic;

import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.constant.ClassDesc;
import java.util.List;

/** One call of an intrinsic, and what its handler may ask of the translator. */
public interface CallSite {
    /** Returns the arguments, after the receiver if there is one. */
    List<Value> arguments();

    default Scalar scalar(int index) {
        return (Scalar) arguments().get(index);
    }

    default ArrayValue array(int index) {
        return (ArrayValue) arguments().get(index);
    }

    Builder ir();

    Arithmetic arithmetic();

    /** Checks an index, and returns the address of its element. */
    Operand address(ArrayValue array, Scalar index);

    Value get(ArrayValue array, Scalar index);

    void set(ArrayValue array, Scalar index, Value value);

    void checkDivisor(Scalar divisor);

    /** Returns the block's array that this call in the source stands for. */
    Value sharedArray(Type element, List<Operand> lengths);

    Type typeOf(ClassDesc declared);

    /** Returns the address of this call's own memory on the stack. */
    Operand stackSlot(IrType type);

    Scalar text(String literal);

    /** Reports an error at this call. */
    void refuse(String problem);
}
