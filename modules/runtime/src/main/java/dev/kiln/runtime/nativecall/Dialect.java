package dev.kiln.runtime.nativecall;

import java.util.List;
import java.util.Optional;

/** One vendor's names for functions and errors. Safe for many threads at once. */
public interface Dialect {
    /** Returns the symbols that would serve, best first; none if the driver has no such function. */
    List<String> symbols(Call call);

    /** Asks the driver for a code's {@link Call#ERROR_NAME} or {@link Call#ERROR_TEXT}, which it may not have. */
    Optional<String> explain(Binding binding, Call question, int code);

    /** Returns whether this result means that every later call on the device will fail. */
    boolean losesDevice(Call call, int code);
}
