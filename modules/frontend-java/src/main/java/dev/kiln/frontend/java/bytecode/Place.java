package dev.kiln.frontend.java.bytecode;

import org.jspecify.annotations.Nullable;

/** A line of a method, and the call that led to it. */
public record Place(MethodInfo method, int line, @Nullable Place caller) {
    /** Returns this place, or the call by which the user's code entered the library that it is in. */
    public Place inUsersCode() {
        return caller != null && Classes.isLibrary(method.owner.name) ? caller.inUsersCode() : this;
    }

    /** Returns the name of the library method that the user's code called. */
    public String libraryEntry() {
        return caller != null && Classes.isLibrary(caller.method.owner.name)
                ? caller.libraryEntry()
                : method.toString();
    }

    public String chain() {
        var chain = new StringBuilder("\n    in ").append(this);
        for (Place call = caller; call != null; call = call.caller) {
            chain.append("\n    called from ").append(call);
        }
        return chain.toString();
    }

    /** Returns a line of the kernel property {@code fault-sites}. */
    public String site(String kind, String message) {
        return kind + "|" + field(ClassInfo.display(method.owner.name)) + "|" + field(method.stableName()) + "|"
                + field(method.owner.sourceFile) + "|" + line + (message.isEmpty() ? "" : "|" + oneLine(message));
    }

    private static String field(String text) {
        return oneLine(text).replace('|', '_');
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ').replace('\0', ' ');
    }

    @Override
    public String toString() {
        return method + "(" + method.owner.sourceFile + (line > 0 ? ":" + line : "") + ")";
    }
}
