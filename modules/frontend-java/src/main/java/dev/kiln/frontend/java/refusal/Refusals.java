package dev.kiln.frontend.java.refusal;

import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.statics.Datum;
import dev.kiln.frontend.java.statics.Unfit;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;

/** What a kernel cannot do, each with its remedy. */
public final class Refusals {
    public static final String STRING =
            "a kernel cannot build strings, and of a literal's methods it has length, charAt,"
                    + " indexOf, toCharArray and equals. Work with numbers or an enum, and print with Gpu.printf";
    public static final String RANGE_LENGTH =
            "Arrays.copyOfRange needs a length that is plainly constant. Put the start in a"
                    + " variable, as in copyOfRange(array, from, from + 4)";
    public static final String TRY = "a kernel cannot use try, catch or finally. Test the condition with if instead";
    public static final String SYNCHRONIZED =
            "a kernel cannot use synchronized. Use Gpu.atomicAdd and its family, or Gpu.barrier";
    public static final String TABLE_WRITE =
            "a kernel cannot write to a static final array, or to an array of objects from the host: it is a constant"
                    + " table, and the JVM's state is not on the device. Pass the array as a parameter, in a buffer";
    public static final String LOCAL_ATOMIC =
            "a kernel cannot use an atomic operation on a local array, which no other thread"
                    + " sees. Update it plainly, or use a shared array";
    public static final String MISSING_ENUM =
            "cannot find the enum that this switch is on. Add its jar or folder to the class path";
    public static final String SUBROUTINE =
            "a kernel cannot use the obsolete jsr and ret instructions. Compile the class with a newer javac";
    public static final String RECORD_HASH =
            "a record's default hashCode is not specified, so a kernel cannot match it. Declare the method";
    public static final String NOT_A_KERNEL =
            "a kernel must be a void method that has a body. Write one, or a lambda, and return results in an array";
    public static final String DYNAMIC = "a kernel cannot link code or constants at run time, as this expression does."
            + " Use if, or switch on an int, an enum or a class";
    public static final String IDENTITY =
            "a kernel cannot compare these with ==, or with the equals of Object: boxed numbers, lambdas, and objects that"
                    + " come from the host or from memory have no identity there. Use an equals of their own, or compare the numbers";
    public static final String EXCEPTION =
            "a kernel can do nothing with an exception but throw it. Create it where it is thrown";
    public static final String ARRAY_LENGTH =
            "a kernel cannot allocate a local array whose length is not a constant, as none is"
                    + " that comes from data, a loop or floating point. Use a literal, a static final value, or a parameter that"
                    + " withConstant or --const fixes. What is captured is no parameter, so make it one, as in"
                    + " withConstant(0, model).kernel(Model::forward)";
    public static final String NOT_AN_ARRAY = "this is not an array. Pass one";
    public static final String NEEDS_HEAP =
            "the objects that this loop makes stay in use for any number of rounds, which needs"
                    + " a heap. Keep their fields in arrays, and link them by index";
    public static final String SHARED_TWICE =
            "a shared array from this call is still in use, and for the same length the call"
                    + " gives that array again. If that is meant, pass the first along. For another, write another call, add a dimension, or let a helper take its array as a parameter";

    private Refusals() {}

    /** Returns whether a class is {@code String}, or one that builds strings. */
    public static boolean isText(ClassDesc type) {
        return Names.display(type).startsWith("java.lang.String");
    }

    /** Returns whether a type is {@code String}, or an array of strings. */
    public static boolean isThrown(ClassDesc type) {
        return type.displayName().endsWith("Exception") || type.displayName().endsWith("Error");
    }

    public static boolean makesText(MethodRef method) {
        return method.type().returnType().equals(ConstantDescs.CD_String) && Library.isJdk(method.owner());
    }

    public static String allocation(ClassDesc type) {
        if (type.displayName().contains("Random")) {
            return "a kernel cannot create a " + Names.display(type)
                    + ". Use Gpu.randomFloat(seed, counter) and its like";
        }
        return isText(type)
                ? STRING
                : "a kernel cannot create a " + Names.display(type) + ", which needs a heap or the JVM. Use arrays of"
                        + " constant length, and classes of your own";
    }

    public static String ownException(ClassDesc type) {
        return "a kernel can throw only the JDK's exceptions, and not " + Names.display(type)
                + ". Throw one such as IllegalStateException";
    }

    public static String object(String member) {
        return "a kernel cannot use " + member
                + ", which is state of the host's that can change. Make its fields final,"
                + " or pass the values that it needs as parameters";
    }

    public static String objectSize(int values, int depth) {
        return "this object would hold more than " + values + " values, or objects nested more than " + depth
                + " deep. Keep the data in arrays";
    }

    /** Returns whether a problem in a library's method lies with what it was given, and not with the method. */
    public static boolean isAboutArguments(String problem) {
        return problem.equals(IDENTITY) || problem.equals(TABLE_WRITE) || problem.equals(NEEDS_HEAP);
    }

    public static String element(int rows) {
        return "this array cannot hold a row or a choice between objects, since threads share it or it has more than "
                + rows + " rows. Copy the elements instead";
    }

    public static String indexedList(int objects, int rows) {
        return "a store at an index that is not constant needs an array of at most " + objects
                + " mutable objects or lambdas," + " or " + rows
                + " separate rows. Use records of primitives, or one array of two dimensions";
    }

    public static String listSize(int limit) {
        return "a local array can have at most " + limit + " elements that are objects or separate rows."
                + " Use records of primitives, or arrays of primitives";
    }

    public static String recursion(MethodInfo method) {
        return "a kernel cannot use recursion that only the data ends, and " + method + " is called while it runs."
                + " Write it as a loop";
    }

    public static String tooManyShapes(MethodInfo method, int limit) {
        return method + " is called with more than " + limit + " combinations of classes and lambdas, and each needs"
                + " its own code. Use fewer, or choose between them with an enum";
    }

    public static String tooManyInlined(int limit) {
        return "more than " + limit + " calls must be written out, since they take mutable objects or return objects or"
                + " arrays. Use loops in place of repeated calls, or pass primitives and arrays";
    }

    public static String withoutCode(MethodInfo method) {
        return "a kernel cannot call the " + (method.is(ClassFile.ACC_NATIVE) ? "native" : "abstract") + " method "
                + method + ". Write it in Java";
    }

    public static String arraySize(int limit) {
        return "a kernel cannot allocate a local array of this length: it may take from 0 to " + limit
                + " bytes. Pass a larger array as a parameter";
    }

    public static String mutableStatic(FieldRef field) {
        return "a kernel cannot use the mutable static field " + field + ". Make it final, or pass it as a parameter";
    }

    public static String writtenTable(FieldRef field, Place write) {
        return "a kernel cannot use the mutable static array " + field + ", which " + write + " writes to."
                + " Fill it in the class's initialiser, or pass it as a parameter";
    }

    public static String maybeWrittenTable(FieldRef field, Place write) {
        return write + " may write to the table in " + field + " after its class is initialised, and a kernel keeps the"
                + " copy that it was compiled with. Ask the device for the kernel again after each write, or pass the"
                + " table as a parameter";
    }

    public static String doubtfulConstant(FieldRef field) {
        return "an initialiser that cannot be followed may change what " + field + " holds, and the kernel has the"
                + " value without that. Keep the field in a class of its own, or pass it as a parameter";
    }

    public static String unfitConstant(FieldRef field, Unfit unfit) {
        return unfit.holds == null
                ? unknownConstant(field)
                : "a kernel cannot use the object in " + field + ". The field holds " + unfit.holds
                        + ". Pass what the kernel needs as parameters";
    }

    private static String unknownConstant(FieldRef field) {
        return "the value of " + field + " cannot be worked out without running the program. Initialise it with"
                + " literals, arithmetic, Math and static methods, to at most " + Datum.MAX_ELEMENTS
                + " elements, or pass it as a parameter";
    }

    public static String tooManyCopies(MethodInfo method, int limit) {
        return method + " is called with more than " + limit + " combinations of constants, so this length is not"
                + " known in the further calls. Use fewer, or create the array in the caller and pass it in";
    }

    public static String tooDeep(int limit) {
        return "calls are nested more than " + limit + " deep. Flatten the chain of calls";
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
        if (method.contains("List.") || method.contains("Collection.")) {
            return "a kernel cannot call " + method
                    + ". Its lists come from List.of, and have size, isEmpty, get, getFirst,"
                    + " getLast, contains, forEach and an iterator; use an array for anything else";
        }
        if (method.contains("Stream.")) {
            return "a kernel cannot call " + method + ", since a stream needs a heap. Write a loop";
        }
        if (method.contains("Arrays.")) {
            return "a kernel cannot call this form of " + method
                    + ". It has fill, setAll, copyOf, copyOfRange, equals, compare,"
                    + " mismatch, binarySearch, and sort for primitives; write a loop for anything else";
        }
        return "a kernel cannot call " + method
                + ". Of the JDK it can use Math, the arithmetic of Integer and its like,"
                + " java.util.function, Objects, Optional and Arrays; compute anything else on the host and pass it in";
    }
}
