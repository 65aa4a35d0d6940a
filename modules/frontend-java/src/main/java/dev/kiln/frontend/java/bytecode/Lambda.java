package dev.kiln.frontend.java.bytecode;

import dev.kiln.target.internal.LiveLambda;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.IntegerEntry;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code of a lambda or a method reference. Its implementation takes what it captured, and then the arguments.
 *
 * @param type the interface that it implements
 * @param name the name of that interface's abstract method
 * @param kind how it calls its implementation, as one of {@link MethodHandleInfo}'s {@code REF_} constants
 * @param markers its other interfaces, which a cast such as {@code (Runnable & Serializable)} gave it
 */
public record Lambda(ClassDesc type, String name, int kind, MethodRef implementation, List<ClassDesc> markers) {
    /** Returns the code of a lambda that the host has made. */
    public static Lambda of(LiveLambda live) {
        var implementation = new MethodRef(
                live.owner().startsWith("[")
                        ? ClassDesc.ofDescriptor(live.owner())
                        : ClassDesc.ofInternalName(live.owner()),
                live.name(),
                MethodTypeDesc.ofDescriptor(live.descriptor()));
        List<ClassDesc> markers = new ArrayList<>();
        for (String marker : live.markers()) {
            markers.add(ClassDesc.ofInternalName(marker));
        }
        return new Lambda(ClassDesc.ofInternalName(live.face()), live.method(), live.kind(), implementation, markers);
    }

    /** Returns what an instruction creates, or null if that is no lambda. */
    public static @Nullable Lambda of(InvokeDynamicInstruction instruction) {
        MethodRef factory = Operands.dynamicCall(instruction);
        MethodRef implementation = Operands.reachedMethod(instruction);
        for (LoadableConstantEntry argument : Operands.bootstrapArguments(instruction)) {
            if (argument instanceof MethodHandleEntry handle
                    && implementation != null
                    && factory.owner().equals(Operands.LAMBDAS)) {
                return new Lambda(
                        factory.type().returnType(),
                        factory.name(),
                        handle.kind(),
                        implementation,
                        markersOf(instruction));
            }
        }
        return null;
    }

    /** Only {@code altMetafactory} has more than three arguments: its flags, and then the markers among others. */
    private static List<ClassDesc> markersOf(InvokeDynamicInstruction instruction) {
        List<ClassDesc> markers = new ArrayList<>();
        List<LoadableConstantEntry> arguments = Operands.bootstrapArguments(instruction);
        for (int i = 3; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof ClassEntry marker) {
                markers.add(marker.asSymbol());
            } else if (i == 3
                    && arguments.get(i) instanceof IntegerEntry flags
                    && (flags.intValue() & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
                markers.add(ClassDesc.of("java.io.Serializable"));
            }
        }
        return markers;
    }

    /** Returns the types of the values that it passes: any receiver, and then the implementation's parameters. */
    public List<ClassDesc> parameters() {
        List<ClassDesc> parameters = new ArrayList<>(implementation.type().parameterList());
        if (kind != MethodHandleInfo.REF_invokeStatic && kind != MethodHandleInfo.REF_newInvokeSpecial) {
            parameters.addFirst(implementation.owner());
        }
        return parameters;
    }
}
