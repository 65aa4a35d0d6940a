package dev.kiln.runtime.code;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.DeclaredClass;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Checks arguments against the enums and records that a Java kernel declares. Safe for many threads. */
public final class JavaTypes {
    private final KernelSignature signature;
    private final @Nullable DeclaredClass[] declared;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    JavaTypes(KernelSignature signature, String property) {
        this.signature = signature;
        declared = new DeclaredClass[signature.parameters().size()];
        try {
            for (DeclaredClass type : DeclaredClass.parse(property)) {
                declared[type.parameter()] = type;
            }
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new KilnException("the property " + DeclaredClass.PROPERTY + " of " + signature + " is damaged", e);
        }
    }

    /** Returns what is wrong with the value of one of a parameter's scalars, if anything. */
    public @Nullable String problemWith(int parameter, int scalar, long value) {
        DeclaredClass type = declared[parameter];
        if (type == null || scalar >= type.constants().size()) {
            return null;
        }
        int constants = type.constants().get(scalar);
        return constants < 0 || (value >= 0 && value < constants)
                ? null
                : "the ordinal " + value + " is out of range for an enum of " + constants + " constants. Pass a "
                        + type.name();
    }

    /** Returns what to pass in place of null for an enum or a record, and null for any other parameter. */
    public @Nullable String remedyForNull(int parameter) {
        DeclaredClass type = declared[parameter];
        return type == null ? null : "pass a value of " + type.name() + ", since this one cannot be null";
    }

    /** Warns, once, of an enum or a record that stands in for another. It may be meant, as a copy of the class is. */
    public void checkClass(int parameter, Object value) {
        DeclaredClass type = declared[parameter];
        if (type == null || !(value instanceof Record || value instanceof Enum)) {
            return;
        }
        String given = (value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass()).getName();
        if (!given.equals(type.name()) && warned.add(parameter + given)) {
            LoggerFactory.getLogger(JavaTypes.class)
                    .warn(
                            "{} is given a {} for its parameter of the type {}, and takes it by position and not by"
                                    + " name. Pass a {}",
                            signature.name(),
                            given,
                            type.name(),
                            type.name());
        }
    }
}
