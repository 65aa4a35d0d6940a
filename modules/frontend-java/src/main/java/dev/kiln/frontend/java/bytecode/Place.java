package dev.kiln.frontend.java.bytecode;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A line of a method, and the call that led to it. */
public record Place(MethodInfo method, int line, @Nullable Place caller) {
    /** Returns this place, or the call by which the user's code entered the library that it is in. */
    public Place inUsersCode() {
        return caller != null && method.isInLibrary() ? caller.inUsersCode() : this;
    }

    /**
     * Returns the line to blame. That is {@link #inUsersCode}, or the user's call of a collective that it is in. A
     * pipeline's own kernel has no such call.
     */
    public Place toBlame() {
        Place own = inUsersCode();
        for (Place call = own; call != null; call = call.caller) {
            if (call.method.isUsers()) {
                return call;
            }
        }
        return own;
    }

    /** Returns the name of the library method that the user's code called. */
    public String libraryEntry() {
        return caller != null && caller.method.isInLibrary() ? caller.libraryEntry() : method.toString();
    }

    /** Returns {@code file:line}. */
    public String position() {
        return method.owner.sourceFile + ":" + line;
    }

    public String chain() {
        var chain = new StringBuilder("\n    in ").append(this);
        Set<String> lines = new HashSet<>();
        for (Place call = caller; call != null; call = call.caller) {
            // A recursion would list its lines over and over.
            if (lines.add(call.toString())) {
                chain.append("\n    called from ").append(call);
            }
        }
        return chain.toString();
    }

    @Override
    public String toString() {
        return method + "(" + method.owner.sourceFile + (line > 0 ? ":" + line : "") + ")";
    }
}
