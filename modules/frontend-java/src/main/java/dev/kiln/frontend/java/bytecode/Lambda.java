package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandleInfo;
import org.jspecify.annotations.Nullable;

/**
 * The code of a lambda or a method reference. Its implementation takes what it captured, and then the arguments.
 *
 * @param type the interface that it implements
 * @param name the name of that interface's abstract method
 * @param kind how it calls its implementation, as one of {@link MethodHandleInfo}'s {@code REF_} constants
 */
public record Lambda(ClassDesc type, String name, int kind, MethodRef implementation) {
    /** Returns what an instruction creates, or null if that is no lambda. */
    public static @Nullable Lambda of(InvokeDynamicInstruction instruction) {
        MethodRef factory = Operands.dynamicCall(instruction);
        MethodRef implementation = Operands.reachedMethod(instruction);
        for (LoadableConstantEntry argument : Operands.bootstrapArguments(instruction)) {
            if (argument instanceof MethodHandleEntry handle
                    && implementation != null
                    && factory.owner().equals(Operands.LAMBDAS)) {
                return new Lambda(factory.type().returnType(), factory.name(), handle.kind(), implementation);
            }
        }
        return null;
    }

    /** Returns whether the first of the values that it passes is the receiver. */
    public boolean hasReceiver() {
        return kind != MethodHandleInfo.REF_invokeStatic && kind != MethodHandleInfo.REF_newInvokeSpecial;
    }

    /** Returns how many values it passes. */
    public int arity() {
        return implementation.type().parameterCount() + (hasReceiver() ? 1 : 0);
    }
}
