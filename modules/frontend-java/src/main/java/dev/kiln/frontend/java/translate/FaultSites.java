package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The checks of one kernel, numbered from 1, as {@link dev.kiln.target.KernelAbi} lists them for the runtime. */
final class FaultSites {
    /** Which exception the runtime throws. */
    enum Kind {
        INDEX,
        DIVIDE,
        OVERFLOW,
        ARGUMENT,
        ASSERT
    }

    private final Map<String, Integer> numbers = new LinkedHashMap<>();

    int numberOf(Kind kind, String message, Place place) {
        Place own = place.inUsersCode();
        ClassInfo owner = own.method().owner;
        String line = String.join(
                        "|",
                        kind.name().toLowerCase(Locale.ROOT),
                        field(Names.display(owner.type)),
                        field(own.method().stableName()),
                        field(owner.sourceFile),
                        Integer.toString(own.line()))
                + (message.isEmpty() ? "" : "|" + oneLine(message));
        numbers.putIfAbsent(line, numbers.size() + 1);
        return numbers.getOrDefault(line, 0);
    }

    boolean isEmpty() {
        return numbers.isEmpty();
    }

    /** Returns the value of the kernel's property. */
    String table() {
        return String.join("\n", numbers.keySet());
    }

    private static String field(String text) {
        return oneLine(text).replace('|', '_');
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ').replace('\0', ' ');
    }
}
