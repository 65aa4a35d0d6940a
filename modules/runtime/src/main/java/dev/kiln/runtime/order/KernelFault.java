package dev.kiln.runtime.order;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.portable.FaultRecord;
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
        String[] sites = kernel.properties().getOrDefault(FaultRecord.SITES, "").split("\n", -1);
        String[] site = (number > 0 && number <= sites.length ? sites[number - 1] : "").split("\\|", 6);
        String thread = "thread " + triple(record, FaultRecord.THREAD_OFFSET) + " of block "
                + triple(record, FaultRecord.BLOCK_OFFSET) + " in " + kernel.name();
        if (site.length < 5) {
            return new KilnException("check " + number + " failed in " + thread + ", whose table has no such check");
        }
        int line = line(site[4]);
        String where = " at " + (site[3].isEmpty() ? site[1] : site[3]) + (line > 0 ? ":" + line : "") + ", " + thread;
        String message = site.length > 5 ? site[5] : "";
        Throwable fault = switch (site[0]) {
            case "index" ->
                new ArrayIndexOutOfBoundsException("Index " + record.get(JAVA_LONG, FaultRecord.INDEX_OFFSET)
                        + " out of bounds for length " + record.get(JAVA_LONG, FaultRecord.LENGTH_OFFSET) + where);
            case "divide" -> new ArithmeticException("/ by zero" + where);
            case "overflow" -> new ArithmeticException((message.isEmpty() ? "integer overflow" : message) + where);
            case "argument" -> new IllegalArgumentException((message.isEmpty() ? "illegal argument" : message) + where);
            case "assert" -> new AssertionError("assertion failed" + (message.isEmpty() ? "" : ": " + message) + where);
            default -> new KilnException("check '" + site[0] + "' failed" + where);
        };
        List<StackTraceElement> stack = new ArrayList<>();
        stack.add(new StackTraceElement(site[1].replace('/', '.'), site[2], site[3].isEmpty() ? null : site[3], line));
        Collections.addAll(stack, fault.getStackTrace());
        fault.setStackTrace(stack.toArray(new StackTraceElement[0]));
        return fault;
    }

    private static int line(String text) {
        try {
            int line = Integer.parseInt(text.strip());
            return line > 0 ? line : -1;
        } catch (NumberFormatException unknown) {
            return -1;
        }
    }

    private static String triple(MemorySegment record, int at) {
        return "(" + record.get(JAVA_INT, at) + ", " + record.get(JAVA_INT, at + 4) + ", "
                + record.get(JAVA_INT, at + 8) + ")";
    }
}
