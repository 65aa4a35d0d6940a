package dev.kiln.frontend.java.refusal;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.target.portable.FaultSite;
import java.util.LinkedHashMap;
import java.util.Map;

/** The checks of one kernel, numbered from 1, as {@link dev.kiln.target.KernelAbi} lists them for the runtime. */
public final class FaultSites {
    private final Map<String, Integer> numbers = new LinkedHashMap<>();

    public int numberOf(FaultSite.Kind kind, String message, Place place) {
        Place own = place.toBlame();
        ClassInfo owner = own.method().owner;
        String line = new FaultSite(
                        kind,
                        Names.display(owner.type),
                        own.method().stableName(),
                        owner.sourceFile,
                        own.line(),
                        message)
                .toString();
        numbers.putIfAbsent(line, numbers.size() + 1);
        return numbers.getOrDefault(line, 0);
    }

    public boolean isEmpty() {
        return numbers.isEmpty();
    }

    /** Returns the value of the kernel's property. */
    public String table() {
        return String.join("\n", numbers.keySet());
    }
}
