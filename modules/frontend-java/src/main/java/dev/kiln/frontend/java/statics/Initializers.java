package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out static fields by following class initialisers in an {@link Interpreter}, so that none of the user's code
 * runs. What cannot be followed, such as creating a logger, makes only the values that it could affect unknown.
 */
public final class Initializers {
    private static final long MAX_STEPS = 20_000_000;
    private static final int MAX_DEPTH = 100;

    public final Classes classes;
    private final Set<String> started = new HashSet<>();
    private final Map<String, Object> statics = new HashMap<>();
    private long steps;
    private int depth;

    public Initializers(Classes classes) {
        this.classes = classes;
    }

    public Object get(ClassInfo.Field field) {
        if (field.constant() != null) {
            return field.constant();
        }
        ClassInfo owner = field.owner();
        MethodInfo initializer = owner.methods.get("<clinit>()V");
        if (started.add(owner.name)) {
            for (ClassInfo.Field other : owner.fields.values()) {
                if (!other.is(ClassFile.ACC_FINAL)) {
                    put(other, Datum.initial(other.descriptor()));
                }
            }
            if (initializer != null) {
                call(initializer, List.of());
            }
        }
        return statics.getOrDefault(key(field), Datum.UNKNOWN);
    }

    public void put(ClassInfo.Field field, Object value) {
        statics.put(key(field), value);
    }

    private static String key(ClassInfo.Field field) {
        return field.owner().name + "." + field.name();
    }

    /** Counts work, and gives up on the running methods once there has been too much. */
    public void spend(int work) {
        steps += work;
        if (steps > MAX_STEPS) {
            throw new IllegalStateException("the initialiser runs too long");
        }
    }

    /** Returns a method's result, which is unknown if the method could not be followed to its end. */
    Object call(MethodInfo method, List<Object> arguments) {
        var interpreter = new Interpreter(this, method);
        try {
            if (++depth > MAX_DEPTH) {
                throw new IllegalStateException("calls are nested too deeply");
            }
            return interpreter.run(arguments);
        } catch (IllegalStateException
                | IllegalArgumentException
                | ClassCastException
                | ArithmeticException
                | IndexOutOfBoundsException
                | NegativeArraySizeException cannotFollow) {
            arguments.forEach(this::escape);
            interpreter.frame.slots.forEach(this::escape);
            forgetWhatItTouches(method);
            return Datum.UNKNOWN;
        } finally {
            depth--;
        }
    }

    /** Code that is not followed has a value: it may change it, and may call any of its methods. */
    void escape(Object value) {
        if (value instanceof Datum object && !object.isArray() && !object.immutable && !object.isSpoiled()) {
            methodsOf(object.className()).forEach(this::forgetWhatItTouches);
        }
        Datum.spoil(value);
    }

    private List<MethodInfo> methodsOf(String className) {
        return classes.lineage(className).stream()
                .flatMap(type -> type.methods.values().stream())
                .filter(method -> !method.isStatic())
                .toList();
    }

    /** The rest of a method that is not followed could change any static array or variable that it reaches. */
    void forgetWhatItTouches(MethodInfo first) {
        Set<MethodInfo> seen = new HashSet<>();
        for (var work = new ArrayDeque<>(List.of(first)); !work.isEmpty(); ) {
            MethodInfo method = work.remove();
            if (!method.hasCode() || !seen.add(method)) {
                continue;
            }
            steps += method.code().ops.size();
            for (Op instruction : method.code().ops) {
                Op op = instruction.body == null ? instruction : instruction.body;
                if (Classes.isLibrary(op.owner)) {
                    continue;
                }
                ClassInfo.Field field = op.opcode == Opcode.GETSTATIC || op.opcode == Opcode.PUTSTATIC
                        ? classes.field(op.owner, op.name)
                        : null;
                MethodInfo callee = op.opcode.kind() == Opcode.Kind.INVOKE
                        ? classes.method(op.owner, op.name, op.descriptor)
                        : null;
                if (field != null && op.opcode == Opcode.GETSTATIC) {
                    Datum.spoil(statics.getOrDefault(key(field), Datum.UNKNOWN));
                } else if (field != null && !field.is(ClassFile.ACC_FINAL)) {
                    put(field, Datum.UNKNOWN);
                } else if (callee != null) {
                    work.add(callee);
                } else if (op.opcode == Opcode.NEW) {
                    work.addAll(methodsOf(op.owner));
                }
            }
        }
    }
}
