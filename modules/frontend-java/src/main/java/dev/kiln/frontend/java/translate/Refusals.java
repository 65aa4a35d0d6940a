package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.statics.Datum;

/** What a kernel cannot do, each with its remedy. */
final class Refusals {
    static final String STRING =
            "a kernel cannot use strings. Work with numbers or an enum, and print with Gpu.printf and a literal format";
    static final String TRY = "a kernel cannot use try, catch or finally. Test the condition with if instead";
    static final String THROW = "a kernel cannot throw an exception. Use assert, or write an error code to an array";
    static final String SYNCHRONIZED =
            "a kernel cannot use synchronized. Use Gpu.atomicAdd and its family, or Gpu.barrier";
    static final String NULL = "a kernel cannot use null. Give the variable a value on every path";
    static final String LAMBDA =
            "a kernel cannot create a lambda or a method reference, which is an allocation. Call a static method";
    static final String DYNAMIC = "a kernel cannot link code or constants at run time, as this switch or class"
            + " literal does. Use if, or switch on an int, an enum or a record";
    static final String MIXED_TYPES =
            "this value has different classes on different paths, which needs virtual dispatch."
                    + " Use one record type, or switch on an enum";
    static final String IDENTITY = "a kernel cannot compare records or boxed numbers with ==, as they have no identity"
            + " there. Use equals, or compare the numbers";
    static final String TABLE_WRITE = "a kernel cannot write to a static final array: it is a constant table, and"
            + " mutable static state is not on the device. Pass the array as a parameter";
    static final String ARRAY_OF_OBJECTS =
            "a kernel cannot allocate an array of objects with null elements, or replace a row."
                    + " List the elements as in {a, b}, or use arrays of primitives or a static final table";
    static final String ESCAPING_ARRAY = "a method cannot return an array that it allocates, which lives on its stack."
            + " Create the array in the caller and pass it in, or return a record";
    static final String STALE_ARRAY = "this array was allocated in an earlier round of a loop, and its memory is reused"
            + " by the next. Create both arrays before the loop and swap them";
    static final String LOCAL_ATOMIC = "a kernel cannot use an atomic operation on a local array, which no other thread"
            + " sees. Update it plainly, or use a shared array";
    static final String MISSING_ENUM =
            "cannot find the enum that this switch is on. Add its jar or folder to the class path";
    static final String NOT_A_KERNEL =
            "a kernel must be a static void method, or a lambda that does not use 'this'. Return results in an array parameter";

    private Refusals() {}

    static String allocation(String className) {
        if (className.startsWith("java/lang/String")) {
            return STRING;
        }
        if (className.endsWith("Exception") || className.endsWith("Error")) {
            return THROW;
        }
        return "a kernel cannot allocate an object of class " + ClassInfo.display(className)
                + ". Use a record of primitives, or a local array of constant size";
    }

    static String arrayLength(String what) {
        return "a kernel cannot allocate " + what + " whose length is not a constant. Use a literal or a static final"
                + " value, or pass the array as a parameter";
    }

    static String arraySize(String what, int limit) {
        return "a kernel cannot allocate " + what + " of this length: it may take from 0 to " + limit
                + " bytes. Pass a larger array as a parameter";
    }

    static String mutableStatic(String field) {
        return "a kernel cannot use the mutable static field " + field + ". Make it final, or pass it as a parameter";
    }

    static String writtenTable(String field, Place write) {
        return "a kernel cannot use the mutable static array " + field + ", which " + write + " writes to."
                + " Fill it in the class's initialiser, or pass it as a parameter";
    }

    static String unknownConstant(String field) {
        return "the value of " + field + " cannot be worked out without running the program. Initialise it with"
                + " literals, arithmetic, Math and static methods, to at most " + Datum.MAX_ELEMENTS
                + " elements, or pass it as a parameter";
    }

    static String object(String member) {
        return "a kernel cannot use " + member + ": the only objects there are records of primitives, enums and arrays."
                + " Pass the values that it needs as parameters";
    }

    static String virtualCall(String method) {
        return "a kernel cannot call " + method + ", which needs an object and virtual dispatch. Call a static method"
                + " or a record's method, or switch on an enum";
    }

    static String recursion(MethodInfo method) {
        return "a kernel cannot use recursion, and " + method + " is called while it runs. Write it as a loop";
    }

    static String tooDeep(int limit) {
        return "calls are nested more than " + limit + " deep. Flatten the chain of calls";
    }

    static String nativeCall(MethodInfo method) {
        return "a kernel cannot call the native method " + method + ". Write it in Java";
    }

    static String missingClass(String className) {
        return "cannot find class " + ClassInfo.display(className) + ". Add its jar or folder to the class path";
    }

    static String missingMember(String member) {
        return "cannot find " + member + ". Compile the kernel against the classes that are on its class path";
    }

    static String unavailable(String method) {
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

    static String parameter(int index, String type) {
        return "parameter " + (index + 1) + " has the type " + type + ", which a kernel cannot take. Use a primitive,"
                + " a one-dimensional array of primitives, a view, an enum, or a record of at least one primitive";
    }
}
