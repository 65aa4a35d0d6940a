package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Place;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out static fields by following class initialisers in an {@link Interpreter}, so that none of the user's code
 * runs. What cannot be followed, such as creating a logger, makes only the values that it could affect unknown.
 */
final class Initializers {
    private static final long MAX_STEPS = 20_000_000;
    private static final int MAX_DEPTH = 100;

    final Classes classes;
    final Invocations invocations;
    private final Set<ClassInfo> started = new HashSet<>();
    private final Map<FieldInfo, Object> statics = new HashMap<>();
    private final Set<FieldInfo> touchedEarly = new HashSet<>();
    private final IdentityHashMap<FieldInstruction, @Nullable FieldInfo> resolved = new IdentityHashMap<>();
    private final boolean asTheJvm;
    private long steps;
    private int depth;

    /**
     * @param asTheJvm whether every class that the JVM would initialise is followed, or only those whose fields are
     *     used. The first is right, but loses more values to code that cannot be followed
     */
    Initializers(Classes classes, boolean asTheJvm) {
        this.classes = classes;
        this.asTheJvm = asTheJvm;
        invocations = new Invocations(this);
    }

    Object get(FieldInfo field) {
        if (field.constant != null) {
            return field.constant;
        }
        initialise(field.owner);
        return statics.getOrDefault(field, Datum.UNKNOWN);
    }

    /** Initialises the classes of the methods that lead to a place, as calling them would have. */
    void enter(Place place) {
        if (place.caller() != null) {
            enter(place.caller());
        }
        use(place.method().owner.type);
    }

    /** Notes that a class is instantiated, or one of its static methods called. */
    void use(ClassDesc type) {
        ClassInfo info = asTheJvm && !Library.contains(type) ? classes.find(type) : null;
        if (info != null) {
            initialise(info);
        }
    }

    private void initialise(ClassInfo type) {
        if (!started.add(type)) {
            return;
        }
        for (FieldInfo field : type.fields.values()) {
            if (!field.is(ClassFile.ACC_FINAL)) {
                put(field, Datum.initial(field.type));
            }
        }
        for (ClassInfo ancestor : initialisedBefore(type)) {
            initialise(ancestor);
        }
        MethodInfo initializer = type.initializer();
        if (initializer != null) {
            call(initializer, List.of());
        }
        for (FieldInfo field : type.fields.values()) {
            if (touchedEarly.remove(field)) {
                forget(field, true);
                forget(field, false);
            }
        }
    }

    /** Returns a class's superclasses from the top, and then its interfaces that have default methods (JVMS 5.5). */
    private List<ClassInfo> initialisedBefore(ClassInfo type) {
        List<ClassInfo> ancestors = new ArrayList<>();
        if (asTheJvm && !type.isInterface) {
            for (ClassInfo ancestor : classes.lineage(type.type)) {
                if (!ancestor.isInterface && !ancestor.equals(type)) {
                    ancestors.addFirst(ancestor);
                } else if (ancestor.isInterface && hasDefaultMethod(ancestor)) {
                    ancestors.add(ancestor);
                }
            }
        }
        return ancestors;
    }

    private static boolean hasDefaultMethod(ClassInfo type) {
        for (MethodInfo method : type.methods()) {
            if (method.hasCode() && !method.isStatic()) {
                return true;
            }
        }
        return false;
    }

    void put(FieldInfo field, Object value) {
        statics.put(field, value);
    }

    /** Returns the field that an instruction uses, or null if it is missing or not followed. */
    @Nullable
    FieldInfo fieldOf(FieldInstruction access, MethodInfo method) {
        if (!resolved.containsKey(access)) {
            FieldRef named = FieldRef.of(access);
            boolean followed = named.owner().equals(method.owner.type) || Invocations.isFollowed(named.owner());
            resolved.put(access, followed ? classes.field(named) : null);
        }
        return resolved.get(access);
    }

    /** Counts work, and gives up on the running methods once there has been too much. */
    void spend(int work) {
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
        forgetMethodsOf(value);
        spoil(value);
    }

    private void forgetMethodsOf(Object value) {
        if (value instanceof Datum object && !object.spoiled && object.ordinal < 0 && !Library.isJdk(object.type)) {
            ClassInfo type = classes.find(object.type);
            if (type != null && !type.isRecord()) {
                methodsOf(object.type).forEach(this::forgetWhatItTouches);
            }
        }
    }

    /** Notes that code which was not followed may have changed a value or anything in it, and called any lambda there. */
    void spoil(Object value) {
        for (var work = new ArrayDeque<>(List.of(value)); !work.isEmpty(); ) {
            if (work.remove() instanceof Datum datum && !datum.spoiled) {
                datum.spoiled = true;
                work.addAll(datum.fields.values());
                Collections.addAll(work, datum.elements);
                if (datum.code != null) {
                    List.of(datum.elements).forEach(this::forgetMethodsOf);
                    forgetWhatItTouches(datum.code.implementation());
                }
            }
        }
    }

    private void forgetWhatItTouches(MethodRef called) {
        MethodInfo method = Library.isJdk(called.owner()) ? null : classes.method(called);
        if (method != null) {
            forgetWhatItTouches(method);
        }
    }

    private List<MethodInfo> methodsOf(ClassDesc type) {
        return classes.lineage(type).stream()
                .flatMap(ancestor -> ancestor.methods().stream())
                .filter(method -> !method.isStatic())
                .toList();
    }

    /** The rest of a method that is not followed could change any static array or variable that it reaches. */
    private void forgetWhatItTouches(MethodInfo first) {
        Set<MethodInfo> seen = new HashSet<>();
        for (var work = new ArrayDeque<>(List.of(first)); !work.isEmpty(); ) {
            MethodInfo method = work.remove();
            if (!method.hasCode() || !seen.add(method)) {
                continue;
            }
            steps += method.code().size();
            work.addAll(pendingInitializers(method.owner));
            for (Instruction instruction : method.code().instructions) {
                MethodRef called = Operands.reachedMethod(instruction);
                MethodInfo callee = called == null || Library.contains(called.owner()) ? null : classes.method(called);
                if (callee != null) {
                    work.add(callee);
                } else if (instruction instanceof FieldInstruction access) {
                    forget(access, method);
                } else if (instruction instanceof NewObjectInstruction creation
                        && !Library.contains(creation.className().asSymbol())) {
                    work.addAll(methodsOf(creation.className().asSymbol()));
                }
            }
        }
    }

    private List<MethodInfo> pendingInitializers(ClassInfo type) {
        List<MethodInfo> pending = new ArrayList<>();
        if (asTheJvm && !started.contains(type)) {
            for (ClassInfo ancestor : classes.lineage(type.type)) {
                MethodInfo initializer = ancestor.initializer();
                if (initializer != null && !started.contains(ancestor)) {
                    pending.add(initializer);
                }
            }
        }
        return pending;
    }

    private void forget(FieldInstruction access, MethodInfo method) {
        boolean reads = access.opcode() == Opcode.GETSTATIC;
        FieldRef named = FieldRef.of(access);
        FieldInfo field = (reads || access.opcode() == Opcode.PUTSTATIC) && !Library.contains(named.owner())
                ? classes.field(named)
                : null;
        if (field == null) {
            return;
        }
        if (started.contains(field.owner)) {
            forget(field, reads);
        } else if (asTheJvm && !method.equals(field.owner.initializer())) {
            touchedEarly.add(field);
        }
    }

    private void forget(FieldInfo field, boolean reads) {
        if (reads) {
            spoil(statics.getOrDefault(field, Datum.UNKNOWN));
        } else if (!field.is(ClassFile.ACC_FINAL)) {
            put(field, Datum.UNKNOWN);
        }
    }
}
