package dev.kiln.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.lines.Frame;
import dev.kiln.llvm.lines.NumberedLines;
import dev.kiln.object.nvidia.Ptx;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes line information as nvcc does, with the calls that each line is inlined at. LLVM 20 leaves those out, so that
 * a profiler could not tell which of the user's lines spends its time in a library.
 */
final class PtxLines {
    /** The version that has {@code inlined_at}. */
    static final int VERSION = 72;

    private static final Pattern LOCATION = Pattern.compile("\t\\.loc\t1 (\\d{1,9}) 0\\b.*");

    /** What else LLVM writes for the numbered lines. Without it, the code is what it is with no line information. */
    private static final Pattern NEEDLESS = Pattern.compile(
            "\t\\.file\t1 \"lines\"|\t\\.section\t\\.debug_\\w+\t\\{\t}|\\$L__(tmp|func_begin|func_end)\\d+:");

    private final List<List<Frame>> stacks;
    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final Map<String, Integer> functions = new LinkedHashMap<>();
    private final StringBuilder out = new StringBuilder();

    private PtxLines(List<List<Frame>> stacks) {
        this.stacks = stacks;
    }

    /** Generates the module's PTX. */
    static String emit(IrModule module) {
        var lines = new PtxLines(NumberedLines.apply(module));
        module.emitAssembly().lines().forEach(lines::copy);
        lines.writeTables();
        return lines.out.toString();
    }

    private void copy(String line) {
        Matcher location = LOCATION.matcher(line);
        if (location.matches()) {
            int number = Integer.parseInt(location.group(1));
            // Code that the optimiser has merged from several lines has none, and counts for the line before it.
            if (number > 0 && number <= stacks.size()) {
                locate(stacks.get(number - 1));
            }
        } else if (!NEEDLESS.matcher(line).matches()) {
            out.append(line).append('\n');
        }
    }

    /** An {@code inlined_at} refers to the last directive for that place, so the callers come first. */
    private void locate(List<Frame> stack) {
        String call = null;
        for (Frame frame : stack.reversed()) {
            String place = number(files, frame.path()) + " " + frame.line() + " " + frame.column();
            out.append("\t.loc\t").append(place);
            if (call != null) {
                out.append(", function_name ").append(label(number(functions, frame.function())));
                out.append(", inlined_at ").append(call);
            }
            out.append('\n');
            call = place;
        }
    }

    private void writeTables() {
        files.forEach((path, number) -> out.append("\t.file\t" + number + " " + Ptx.quote(path) + "\n"));
        if (functions.isEmpty()) {
            return;
        }
        out.append("\t.section\t.debug_str\n\t{\n");
        functions.forEach((name, number) -> {
            out.append(label(number)).append(":\n.b8 ");
            for (byte letter : name.getBytes(UTF_8)) {
                out.append(Byte.toUnsignedInt(letter)).append(',');
            }
            out.append("0\n");
        });
        out.append("\t}\n");
    }

    private static int number(Map<String, Integer> table, String key) {
        return table.computeIfAbsent(key, _ -> table.size() + 1);
    }

    private static String label(int function) {
        return "$L__info_string" + function;
    }
}
