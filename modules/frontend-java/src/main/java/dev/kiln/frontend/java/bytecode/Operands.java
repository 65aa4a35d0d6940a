package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.constantpool.ConstantDynamicEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.constant.ClassDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the operands of instructions where the class-file API has no one way. It never resolves a dynamic constant,
 * which may refer to itself, and which that API would follow without end.
 */
public final class Operands {
    public static final ClassDesc LAMBDAS = ClassDesc.of("java.lang.invoke.LambdaMetafactory");
    public static final ClassDesc RECORD_METHODS = ClassDesc.of("java.lang.runtime.ObjectMethods");
    public static final ClassDesc SWITCHES = ClassDesc.of("java.lang.runtime.SwitchBootstraps");

    private Operands() {}

    /** Returns the number or the string that an instruction loads, and null if it loads neither. */
    public static @Nullable Object constant(Instruction instruction) {
        if (!(instruction instanceof ConstantInstruction constant)
                || (instruction instanceof ConstantInstruction.LoadConstantInstruction load
                        && load.constantEntry() instanceof ConstantDynamicEntry)) {
            return null;
        }
        Object value = constant.constantValue();
        return value instanceof Number || value instanceof String ? value : null;
    }

    /** Returns the type of the array that one of the three instructions for that creates. */
    public static ClassDesc newArrayType(Instruction instruction) {
        if (instruction instanceof NewPrimitiveArrayInstruction array) {
            return array.typeKind().upperBound().arrayType();
        }
        return instruction instanceof NewReferenceArrayInstruction array
                ? array.componentType().asSymbol().arrayType()
                : ((NewMultiArrayInstruction) instruction).arrayType().asSymbol();
    }

    /** Returns how many lengths such an instruction takes. */
    public static int dimensions(Instruction instruction) {
        return instruction instanceof NewMultiArrayInstruction array ? array.dimensions() : 1;
    }

    /** Returns a dynamic call's name and type, with the class of its bootstrap method as the owner. */
    public static MethodRef dynamicCall(InvokeDynamicInstruction call) {
        ClassDesc owner = call.invokedynamic()
                .bootstrap()
                .bootstrapMethod()
                .reference()
                .owner()
                .asSymbol();
        return new MethodRef(owner, call.name().stringValue(), call.typeSymbol());
    }

    public static List<LoadableConstantEntry> bootstrapArguments(InvokeDynamicInstruction call) {
        return call.invokedynamic().bootstrap().arguments();
    }

    /** Returns whether a constant is the class of a primitive type. */
    public static boolean isClassOf(LoadableConstantEntry constant, ClassDesc primitive) {
        return constant instanceof ConstantDynamicEntry dynamic
                && dynamic.name().equalsString(primitive.descriptorString());
    }

    /** Returns the enum constant that a case's label describes, as {@code EnumDesc.of(ClassDesc.of(type), name)}. */
    public static @Nullable FieldRef enumConstant(LoadableConstantEntry label) {
        if (label instanceof ConstantDynamicEntry constant
                && constant.bootstrap().arguments().size() == 3
                && constant.bootstrap().arguments().get(1) instanceof ConstantDynamicEntry type
                && type.bootstrap().arguments().getLast() instanceof StringEntry typeName
                && constant.bootstrap().arguments().get(2) instanceof StringEntry name) {
            ClassDesc owner = ClassDesc.of(typeName.stringValue());
            return new FieldRef(owner, name.stringValue(), owner);
        }
        return null;
    }

    /** Returns the method that an instruction calls, or that the lambda which it creates calls. */
    public static @Nullable MethodRef reachedMethod(Instruction instruction) {
        if (instruction instanceof InvokeDynamicInstruction call) {
            for (LoadableConstantEntry argument : bootstrapArguments(call)) {
                if (argument instanceof MethodHandleEntry handle && !(handle.reference() instanceof FieldRefEntry)) {
                    return MethodRef.of(handle.reference());
                }
            }
        }
        return instruction instanceof InvokeInstruction call ? MethodRef.of(call) : null;
    }
}
