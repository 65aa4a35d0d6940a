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

    /** Checks the indices of some adjacent elements, and returns the address of the first. */
    Operand addressOfRange(ArrayValue array, Scalar first, int count);

    void noteWrite(ArrayValue array);

    /** Returns the kernel's threads along each axis, or nothing if no method so far has stated them. */
    List<Integer> blockSize();

    Value get(ArrayValue array, Scalar index);

    void set(ArrayValue array, Scalar index, Value value);

    void checkIndex(Scalar index, Scalar length);

    void checkDivisor(Scalar divisor);

    /** Returns the block's array that this call in the source stands for. */
    Value sharedArray(Type element, List<Operand> lengths);

    Type typeOf(ClassDesc declared);

    /** See {@link dev.kiln.frontend.java.value.Types#asNumbers}. */
    Type asNumbers(Type value);

    /** Returns the address of this call's own memory on the stack. */
    Operand stackSlot(IrType type);

    /** Returns the address of a string as C has it. */
    Operand text(String literal);

    /** Returns a table of a string's {@code char}s. */
    ArrayValue characters(String literal);

    /** Returns the fields or the elements of a mutable object, and any other value as it is. */
    Value contents(Value reference);

    /** Checks that a reference is not null, and returns what else it may be. */
    Value nonNull(Value reference);

    /** Returns the flag for {@code ==}. */
    Operand same(Value left, Value right);

    /** The length may be negative. */
    void checkIndex(Scalar index, Scalar length, Class<? extends IndexOutOfBoundsException> failure);

    Value localArray(ClassDesc type, Scalar length);

    /** Returns whether the call is in a loop of its own method. */
    boolean isInLoop();

    void warn(String problem);

    /** Reports an error at this call. */
    void refuse(String problem);

    /** Likewise, unless the kernel's methods can be specialised so that an argument becomes constant. */
    void refuseForWantOfConstant(String problem);
}
