package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.target.KilnException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Calls into a driver, with its results turned into exceptions. Safe for many threads at once. */
public final class Calls {
    private final Binding binding;
    private final Dialect dialect;

    /** Checks the calls of a binding. */
    public Calls(Binding binding, Dialect dialect) {
        this.binding = binding;
        this.dialect = dialect;
    }

    /** Returns the unchecked way in. */
    public Binding binding() {
        return binding;
    }

    /** Makes a call and returns its code. */
    public int attempt(Call call, long... arguments) {
        return (int) binding.call(call, arguments);
    }

    /** Makes a call that must succeed. */
    public void run(Call call, long... arguments) {
        check(call, attempt(call, arguments));
    }

    /** Makes a call whose first argument, which is left out here, receives a result of up to 8 bytes. */
    public long get(Call call, long... rest) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            var arguments = new long[rest.length + 1];
            arguments[0] = result.address();
            System.arraycopy(rest, 0, arguments, 1, rest.length);
            run(call, arguments);
            return result.get(JAVA_LONG, 0);
        }
    }

    /** Frees something. A lost device or an ending process has nothing left to free, which is no failure. */
    public void release(Call call, long handle) {
        int code = attempt(call, handle);
        if (code != Codes.DEINITIALIZED && !dialect.losesDevice(call, code)) {
            check(call, code);
        }
    }

    /** Throws unless the code is success. */
    public void check(Call call, int code) {
        if (code != Codes.SUCCESS) {
            throw failure(call, code, "");
        }
    }

    /** Returns the exception for a code; the detail, unless empty, follows the driver's own words. */
    public KilnException failure(Call call, int code, String detail) {
        String function = name(call);
        String message = describe(call, code) + (detail.isEmpty() ? "" : ". " + detail);
        if (dialect.losesDevice(call, code)) {
            return new DeviceLostException(
                    function,
                    code,
                    message
                            + ". The device is lost, probably to a kernel launched earlier; only a new process can use it");
        }
        var failure = new DriverException(function, code, message);
        return code == Codes.OUT_OF_MEMORY ? new OutOfDeviceMemoryException(message, failure) : failure;
    }

    /** Returns the call and the code, with the driver's name and description for it if it has them. */
    public String describe(Call call, int code) {
        String plain = name(call) + " failed with error " + code;
        String name = dialect.explain(binding, Call.ERROR_NAME, code).orElse(null);
        if (name == null) {
            return plain;
        }
        String text = dialect.explain(binding, Call.ERROR_TEXT, code).orElse(name);
        return plain + " (" + name + ")" + (text.equals(name) ? "" : ": " + text);
    }

    /** The manuals name a function without the {@code _v2} of its symbol. */
    private String name(Call call) {
        String symbol = dialect.symbols(call).getLast();
        int suffix = symbol.indexOf('_');
        return suffix < 0 ? symbol : symbol.substring(0, suffix);
    }
}
