package dev.kiln.host.instrument;

import dev.kiln.llvm.lines.Frame;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The words in which a report names lines and variables. */
final class Places {
    /** A static variable of a C++ function or namespace ends in the length of its name, and the name. */
    private static final Pattern MANGLED_TAIL = Pattern.compile("(\\d{1,3})([A-Za-z_]\\w*)");

    /** The folders of the Java libraries whose lines mean nothing to their callers. */
    private static final Pattern LIBRARY = Pattern.compile("(java|jdk|dev/kiln/gpu|dev/kiln/frontend)(/.*)?");

    private Places() {}

    /** Returns words such as {@code at a.cu:3, called from a.cu:9}. */
    static String of(LLVMValueRef instruction, String function) {
        List<Frame> frames = Frame.of(instruction);
        Set<String> lines = new LinkedHashSet<>();
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            if (!LIBRARY.matcher(frame.folder()).matches() || (lines.isEmpty() && i == frames.size() - 1)) {
                lines.add(frame.file().substring(frame.file().lastIndexOf('/') + 1) + ":" + frame.line());
            }
        }
        return (lines.isEmpty() ? "in " + function : "at " + String.join(", called from ", lines)).replace('\n', ' ');
    }

    /** Returns the name that a variable has in the source, or "" if a compiler made it up. */
    static String variable(String symbol) {
        if (!symbol.startsWith("_Z")) {
            return symbol.matches("java\\d+_.*|[._].*") ? "" : symbol;
        }
        Matcher tail = MANGLED_TAIL.matcher(symbol);
        for (int from = 0; tail.find(from); from = tail.start() + 1) {
            int length = Integer.parseInt(tail.group(1));
            if (length <= tail.group(2).length()
                    && tail.group(2).substring(length).matches("E?|_\\d+")) {
                return tail.group(2).substring(0, length);
            }
        }
        return symbol;
    }
}
