package dev.kiln.runtime.order;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.portable.FaultRecord;
import dev.kiln.target.portable.FaultSite;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Turns the fault record of {@link dev.kiln.target.KernelAbi} into the exception that the JVM would have thrown. */
final class KernelFault {

    private KernelFault() {}

    static boolean isSet(MemorySegment record) {
        return record.get(JAVA_INT, 0) != 0;
    }

    static Throwable decode(KernelSignature kernel, MemorySegment record) {
        int number = record.get(JAVA_INT, 0);
        String[] sites =
                kernel.properties().getOrDefault(FaultSite.PROPERTY, "").split("\n", -1);
        String entry = number > 0 && number <= sites.length ? sites[number - 1] : "";
        FaultSite site = FaultSite.parse(entry);
        String thread = "thread " + triple(record, FaultRecord.THREAD_OFFSET) + " of block "
                + triple(record, FaultRecord.BLOCK_OFFSET) + " in " + kernel.name();
        if (site == null) {
            return new KilnException("check " + number + " failed in " + thread + ", whose table has "
                    + (entry.isEmpty() ? "no such check" : "'" + entry + "' for it"));
        }
        String where = " at " + (site.file().isEmpty() ? site.owner() : site.file())
                + (site.line() > 0 ? ":" + site.line() : "") + ", " + thread;
        String message = site.message();
        Throwable fault = switch (site.kind()) {
            case INDEX ->
                create(
                        message.isEmpty() ? ArrayIndexOutOfBoundsException.class.getName() : message,
                        "Index " + record.get(JAVA_LONG, FaultRecord.INDEX_OFFSET) + " out of bounds for length "
                                + record.get(JAVA_LONG, FaultRecord.LENGTH_OFFSET) + where);
            case DIVIDE -> new ArithmeticException("/ by zero" + where);
            case OVERFLOW -> new ArithmeticException((message.isEmpty() ? "integer overflow" : message) + where);
            case ARGUMENT -> new IllegalArgumentException((message.isEmpty() ? "illegal argument" : message) + where);
            case ASSERT -> new AssertionError("assertion failed" + (message.isEmpty() ? "" : ": " + message) + where);
            case THROW -> {
                String[] parts = message.split(" ", 2);
                yield create(parts[0], (parts.length > 1 ? parts[1] : "thrown") + where);
            }
        };
        List<StackTraceElement> stack = new ArrayList<>();
        stack.add(new StackTraceElement(
                site.owner().replace('/', '.'),
                site.method(),
                site.file().isEmpty() ? null : site.file(),
                site.line() > 0 ? site.line() : -1));
        Collections.addAll(stack, fault.getStackTrace());
        fault.setStackTrace(stack.toArray(new StackTraceElement[0]));
        return fault;
    }

    /** The name comes from a file, so only the JDK's own classes are created. A checked exception becomes a cause. */
    private static Throwable create(String className, String message) {
        try {
            Throwable thrown = Class.forName(className, false, null)
                    .asSubclass(Throwable.class)
                    .getConstructor(String.class)
                    .newInstance(message);
            boolean unchecked = thrown instanceof RuntimeException || thrown instanceof Error;
            return unchecked ? thrown : new KilnException(thrown.toString(), thrown);
        } catch (ReflectiveOperationException | ClassCastException unfit) {
            return new KilnException(className + ": " + message, unfit);
        }
    }

    private static String triple(MemorySegment record, int at) {
        return "(" + record.get(JAVA_INT, at) + ", " + record.get(JAVA_INT, at + 4) + ", "
                + record.get(JAVA_INT, at + 8) + ")";
    }
}
