package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.kiln.host.sanitizer.Sanitizer;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * CUDA's {@code vprintf}, whose arguments are one buffer, each at its alignment. The C library formats one at a time, and
 * the text goes to {@code System.out} in one piece.
 */
@SuppressWarnings("restricted")
final class Printf {
    private static final int MAX_FIELD_BYTES = 1 << 16;
    private static final FunctionDescriptor VPRINTF = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final FunctionDescriptor SNPRINTF = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS);
    private static final MethodHandle WORD = snprintf(SNPRINTF.appendArgumentLayouts(JAVA_LONG));
    private static final MethodHandle REAL = snprintf(SNPRINTF.appendArgumentLayouts(JAVA_DOUBLE));

    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final long arguments;
    private final boolean sanitized;
    private long format;
    private long offset;
    private int count;

    private Printf(boolean sanitized, long format, long arguments) {
        this.sanitized = sanitized;
        this.format = format;
        this.arguments = arguments;
    }

    private static MethodHandle snprintf(FunctionDescriptor type) {
        return Linker.nativeLinker()
                .downcallHandle(CLibrary.function("snprintf"), type, Linker.Option.firstVariadicArg(3));
    }

    /** Returns the address of a {@code vprintf} that lives as long as the arena. */
    static long stub(Arena arena, boolean sanitized) {
        try {
            var type = VPRINTF.toMethodType().insertParameterTypes(0, boolean.class);
            var method = MethodHandles.insertArguments(
                    MethodHandles.lookup().findStatic(Printf.class, "print", type), 0, sanitized);
            return Linker.nativeLinker().upcallStub(method, VPRINTF, arena).address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Printf.print is missing", e);
        }
    }

    /** Returns the number of arguments, -1 for no format, or -2 for a failure, as CUDA does. */
    @SuppressWarnings("SystemOut") // The kernel's own output.
    static int print(boolean sanitized, long format, long arguments) {
        if (format == 0) {
            return -1;
        }
        try {
            var call = new Printf(sanitized, format, arguments);
            call.checkString(format, Long.MAX_VALUE);
            call.expand();
            System.out.write(call.text.toByteArray());
            System.out.flush();
            return call.count;
        } catch (Throwable wouldEndTheJvm) {
            return -2;
        }
    }

    private void expand() throws Throwable {
        while (peek() != 0) {
            char next = take();
            if (next == '%') {
                convert();
            } else {
                text.write(next);
            }
        }
    }

    private void convert() throws Throwable {
        long start = format - 1;
        var field = new StringBuilder("%");
        while ("-+ #.*0123456789".indexOf(peek()) >= 0) {
            char next = take();
            field.append(next == '*' && arguments != 0 ? Integer.toString((int) argument(false)) : next);
        }
        var size = new StringBuilder();
        while ("hlLzjt".indexOf(peek()) >= 0) {
            size.append(take());
        }
        char kind = peek() == 0 ? 0 : take();
        boolean wide = !size.isEmpty() && size.charAt(0) != 'h';
        if (kind == '%') {
            text.write('%');
        } else if (arguments != 0 && "diouxX".indexOf(kind) >= 0) {
            append(WORD, field + (wide ? "ll" : size.toString()) + kind, argument(wide));
        } else if (arguments != 0 && "csp".indexOf(kind) >= 0) {
            long value = argument(kind != 'c');
            if (sanitized && kind == 's' && value != 0) {
                checkString(value, precision(field));
            }
            append(WORD, field.toString() + kind, value);
        } else if (arguments != 0 && "fFeEgGaA".indexOf(kind) >= 0) {
            append(REAL, field.toString() + kind, Double.longBitsToDouble(argument(true)));
        } else {
            text.writeBytes(CLibrary.MEMORY.asSlice(start, format - start).toArray(JAVA_BYTE));
        }
    }

    private void checkString(long address, long most) {
        for (long i = 0; sanitized && i < most; i++) {
            Sanitizer.checkPrinted(address + i, 1);
            if (CLibrary.MEMORY.get(JAVA_BYTE, address + i) == 0) {
                return;
            }
        }
    }

    /** A negative precision counts as none. */
    private static long precision(StringBuilder field) {
        int point = field.indexOf(".");
        return point < 0 || field.indexOf("-", point) >= 0
                ? Long.MAX_VALUE
                : Long.parseLong("0" + field.substring(point + 1));
    }

    private void append(MethodHandle snprintf, String field, Object value) throws Throwable {
        try (var arena = Arena.ofConfined()) {
            MemorySegment pattern = arena.allocateFrom(field);
            int length = Math.clamp((int) snprintf.invoke(MemorySegment.NULL, 0L, pattern, value), 0, MAX_FIELD_BYTES);
            MemorySegment out = arena.allocate(length + 1L);
            snprintf.invoke(out, out.byteSize(), pattern, value);
            text.writeBytes(out.asSlice(0, length).toArray(JAVA_BYTE));
        }
    }

    private long argument(boolean wide) {
        int size = wide ? Long.BYTES : Integer.BYTES;
        long at = (offset + size - 1) & -size;
        offset = at + size;
        count++;
        if (sanitized) {
            Sanitizer.checkPrinted(arguments + at, size);
        }
        return wide
                ? CLibrary.MEMORY.get(JAVA_LONG_UNALIGNED, arguments + at)
                : CLibrary.MEMORY.get(JAVA_INT_UNALIGNED, arguments + at);
    }

    private char peek() {
        return (char) Byte.toUnsignedInt(CLibrary.MEMORY.get(JAVA_BYTE, format));
    }

    private char take() {
        char next = peek();
        format++;
        return next;
    }
}
