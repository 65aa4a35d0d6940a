package dev.kiln.frontend.cpp.hostcode;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The names that get stand-ins, each as what its use suggests. The header {@code rare/unknown.h} has the rest. */
final class UnknownNames {
    private static final Pattern MEMBER = Pattern.compile("(?:\\.|->) *+([A-Za-z]\\w*+)(?<!_t)");

    /** Ends the name of the macro that declares a stand-in. */
    private enum Kind {
        TYPE,
        TEMPLATE,
        VALUE
    }

    private final Map<String, Kind> names = new LinkedHashMap<>();
    private final Set<String> members = new TreeSet<>();

    boolean isEmpty() {
        return names.isEmpty() && members.isEmpty();
    }

    boolean isType(String name) {
        return names.get(name) == Kind.TYPE;
    }

    /** Returns whether this is news. */
    boolean add(String name, boolean isType, Iterable<String> texts) {
        if (names.containsKey(name)) {
            return isType && names.put(name, Kind.TYPE) != Kind.TYPE;
        }
        names.put(name, isType || name.endsWith("_t") ? Kind.TYPE : guess(name, texts));
        return true;
    }

    /** Takes every member that a text names, which spares a run of clang for each level of nesting. */
    boolean addMembersIn(String text) {
        return members.addAll(
                MEMBER.matcher(text).results().map(found -> found.group(1)).toList());
    }

    String declarations() {
        var text = new StringBuilder();
        names.forEach((name, kind) -> text.append("__KILN_UNKNOWN_" + kind + "(" + name + ")\n"));
        return text.toString();
    }

    String memberDeclarations() {
        var text = new StringBuilder();
        for (String name : members) {
            text.append("#ifndef %1$s\n#if __is_identifier(%1$s)\nstatic __kiln_unknown %1$s;\n#endif\n#endif\n"
                    .formatted(name));
        }
        return text.toString();
    }

    private static Kind guess(String name, Iterable<String> texts) {
        // A declaration, a pointer, a scope, an argument of sizeof or of a template, and a cast.
        Pattern type = Pattern.compile(
                ("\\bN(?: ++\\w++ *+[;=,(){\\[]| *+\\*++ *+[)>,]|::)|(?:sizeof *+\\(|<|new ) *+N *+[)>;]"
                                + "|[=(,] *+\\(N\\) *+[\\w(]")
                        .replace("N", name));
        Pattern template = Pattern.compile("\\b" + name + " *+<[^;()]*> *+\\(");
        Kind kind = Kind.VALUE;
        for (String text : texts) {
            if (template.matcher(text).find()) {
                return Kind.TEMPLATE;
            }
            kind = type.matcher(text).find() ? Kind.TYPE : kind;
        }
        return kind;
    }
}
