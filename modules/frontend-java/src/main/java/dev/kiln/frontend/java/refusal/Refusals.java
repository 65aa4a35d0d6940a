package dev.kiln.frontend.java.refusal;

import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.statics.Datum;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;

/** What a kernel cannot do, each with its remedy. */
public final class Refusals {
    public static final String STRING =
            "a kernel cannot use strings. Work with numbers or an enum, and print with Gpu.printf and a literal format";
    public static final String TRY = "a kernel cannot use try, catch or finally. Test the condition with if instead";
    public static final String THROW =
            "a kernel cannot throw an exception. Use assert, or write an error code to an array";
    public static final String SYNCHRONIZED =
            "a kernel cannot use synchronized. Use Gpu.atomicAdd and its family, or Gpu.barrier";
    public static final String NULL = "a kernel cannot use null. Give the variable a value on every path";
    public static final String LAMBDA =
            "a kernel cannot create a lambda or a method reference, which is an allocation. Call a static method";
    public static final String DYNAMIC = "a kernel cannot link code or constants at run time, as this switch or class"
            + " literal does. Use if, or switch on an int, an enum or a record";
    public static final String MIXED_TYPES =
            "this value has different classes on different paths, which needs virtual dispatch."
                    + " Use one record type, or switch on an enum";
    public static final String IDENTITY =
            "a kernel cannot compare records or boxed numbers with ==, as they have no identity"
                    + " there. Use equals, or compare the numbers";
    public static final String TABLE_WRITE =
            "a kernel cannot write to a static final array: it is a constant table, and"
                    + " mutable static state is not on the device. Pass the array as a parameter";
    public static final String ARRAY_OF_OBJECTS =
            "a kernel cannot allocate an array of objects with null elements, or replace a row."
                    + " List the elements as in {a, b}, or use arrays of primitives or a static final table";
    public static final String ESCAPING_ARRAY =
            "a method cannot return an array that it allocates, which lives on its stack."
                    + " Create the array in the caller and pass it in, or return a record";
    public static final String STALE_ARRAY =
            "this array was allocated in an earlier round of a loop, and its memory is reused"
                    + " by the next. Create both arrays before the loop and swap them";
    public static final String LOCAL_ATOMIC =
            "a kernel cannot use an atomic operation on a local array, which no other thread"
                    + " sees. Update it plainly, or use a shared array";
    public static final String MISSING_ENUM =
            "cannot find the enum that this switch is on. Add its jar or folder to the class path";
    public static final String SUBROUTINE =
            "a kernel cannot use the obsolete jsr and ret instructions. Compile the class with a newer javac";
    public static final String RECORD_HASH =
            "a record's default hashCode is not specified, so a kernel cannot match it. Declare the method";
    public static final String ARRAY_COPY =
            "a kernel cannot allocate a copy of an array. Create a local array of constant size and fill it";
    public static final String NOT_A_KERNEL =
            "a kernel must be a void method that has a body, or a lambda. Return results in an array parameter";

    private Refusals() {}

    /** Returns whether a class is {@code String}, or one that builds strings. */
    public static boolean isText(ClassDesc type) {
        return Names.display(type).startsWith("java.lang.String");
    }

    /** Returns whether a type is {@code String}, or an array of strings. */
    public static boolean holdsText(ClassDesc type) {
        return type.isArray() ? holdsText(type.componentType()) : type.equals(ConstantDescs.CD_String);
    }

    public static boolean isThrown(ClassDesc type) {
        return type.displayName().endsWith("Exception") || type.displayName().endsWith("Error");
    }

    public static String allocation(ClassDesc type) {
        if (isText(type)) {
            return STRING;
        }
        if (isThrown(type)) {
            return THROW;
        }
        return "a kernel cannot allocate an object of class " + Names.display(type)
                + ". Use a record of primitives, or a local array of constant size";
    }

    public static String arrayLength(String what) {
        return "a kernel cannot allocate " + what + " whose length is not a constant. Use a literal or a static final"
                + " value, or pass the array as a parameter";
    }

    public static String rows(int limit) {
        return "a local array can have at most " + limit + " rows. Use one dimension";
    }

    public static String failingCast(ClassDesc from, ClassDesc to) {
        return "this cast from " + Names.display(from) + " to " + Names.display(to) + " would always fail. Remove it";
    }

    public static String arraySize(String what, int limit) {
        return "a kernel cannot allocate " + what + " of this length: it may take from 0 to " + limit
                + " bytes. Pass a larger array as a parameter";
    }

    public static String mutableStatic(FieldRef field) {
        return "a kernel cannot use the mutable static field " + field + ". Make it final, or pass it as a parameter";
    }

    public static String writtenTable(FieldRef field, Place write) {
        return "a kernel cannot use the mutable static array " + field + ", which " + write + " writes to."
                + " Fill it in the class's initialiser, or pass it as a parameter";
    }

    public static String unknownConstant(FieldRef field) {
        if (holdsText(field.type())) {
            return STRING;
        }
        return "the value of " + field + " cannot be worked out without running the program. Initialise it with"
                + " literals, arithmetic, Math and static methods, to at most " + Datum.MAX_ELEMENTS
                + " elements, or pass it as a parameter";
    }

    public static String object(String member) {
        return "a kernel cannot use " + member + ": the only objects there are records of primitives, enums and arrays."
                + " Pass the values that it needs as parameters";
    }

    public static String virtualCall(String method) {
        return "a kernel cannot call " + method + ", which needs an object and virtual dispatch. Call a static method"
                + " or a record's method, or switch on an enum";
    }

    public static String recursion(MethodInfo method) {
        return "a kernel cannot use recursion, and " + method + " is called while it runs. Write it as a loop";
    }

    public static String tooManyCopies(MethodInfo method, int limit) {
        return method + " is called with more than " + limit + " combinations of constants, so this length is not"
                + " known in the further calls. Use fewer, or create the array in the caller and pass it in";
    }

    public static String tooDeep(int limit) {
        return "calls are nested more than " + limit + " deep. Flatten the chain of calls";
    }

    public static String nativeCall(MethodInfo method) {
        return "a kernel cannot call the native method " + method + ". Write it in Java";
    }

    public static String missingClass(ClassDesc type) {
        return "cannot find class " + Names.display(type) + ". Add its jar or folder to the class path";
    }

    public static String missingMember(String member) {
        return "cannot find " + member + ". Compile the kernel against the classes that are on its class path";
    }

    public static String unavailable(String method) {
        if (method.endsWith(".random") || method.contains("Random")) {
            return "a kernel cannot call " + method + ", which has mutable state. Use Gpu.randomFloat(seed, counter)";
        }
        if (method.contains("PrintStream.")
                || method.contains("System.out")
                || method.contains("System.err")
                || method.contains("IO.print")) {
            return "a kernel cannot print through System.out or with strings. Use Gpu.printf";
        }
        return "a kernel cannot call " + method + ". Of the JDK it can use Math, StrictMath and the arithmetic of"
                + " Integer, Long, Float and Double; compute anything else on the host and pass it in";
    }
}
