package dev.kiln.nvptx.matrix;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Writes the functions, each called {@code NAME}, around the instructions that take many registers. They get the caller's
 * local arrays, whose elements become those registers once the function is inlined.
 */
final class Products {
    private final StringBuilder body = new StringBuilder();
    private final List<String> outputs = new ArrayList<>();
    private final List<String> constraints = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();
    private int names;

    private Products() {}

    /** Returns PTX's name for an element. */
    static String type(String element) {
        return element.equals("I8") ? "s8" : element.toLowerCase(Locale.ROOT);
    }

    static String loadMatrices(boolean transposed) {
        var code = new Products();
        List<String> fragment = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            fragment.add(code.output(code.element("i32", "%fragment", "%at", i)));
        }
        String text = "ldmatrix.sync.aligned.m8n8.x4" + (transposed ? ".trans" : "") + ".shared.b16 " + list(fragment)
                + ", [" + code.input("r", "i32 %address") + "];";
        code.constraints.add("~{memory}");
        return code.define("ptr %fragment, i32 %at, i32 %address", text);
    }

    static String inWarp(String element) {
        var code = new Products();
        String sums = code.sums(2);
        List<String> a = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            a.add(code.load("i32", code.element("i32", "%a", "%aAt", i)));
        }
        String b = list(List.of(code.input("r", "i32 %b0"), code.input("r", "i32 %b1")));
        String type = type(element);
        String form = element.equals("I8")
                ? "m16n8k32.row.col.s32.s8.s8.s32"
                : "m16n8k16.row.col.f32." + type + "." + type + ".f32";
        return code.define(
                "ptr %sums, i32 %at, i32 %width, ptr %a, i32 %aAt, i32 %b0, i32 %b1",
                "mma.sync.aligned." + form + " " + sums + ", " + list(a) + ", " + b + ", " + sums + ";");
    }

    /** It is all one piece of assembly, so that no move of a register can come between the fence and the wait. */
    static String inWarpgroup(
            String element, int columns, int steps, boolean held, String leftTransposed, String rightTransposed) {
        var code = new Products();
        code.body.append("  %width = add i32 0, " + columns / 4 + "\n");
        String sums = code.sums(columns / 4);
        String type = type(element);
        boolean integers = element.equals("I8");
        String form = "m64n" + columns + (integers ? "k32.s32." : "k16.f32.") + type + "." + type;
        String modes = integers ? "" : ", 1, 1, " + (held ? "" : leftTransposed + ", ") + rightTransposed;
        var text = new StringJoiner("\\0A\\09", "wgmma.fence.sync.aligned;\\0A\\09", "");
        for (int step = 0; step < steps; step++) {
            List<String> words = new ArrayList<>();
            for (int i = 0; held && i < 4; i++) {
                words.add(code.load("i32", code.element("i32", "%words", "0", 4 * step + i)));
            }
            String a = held ? list(words) : code.load("i64", code.element("i64", "%left", "0", step));
            String b = code.load("i64", code.element("i64", "%right", "0", step));
            text.add("wgmma.mma_async.sync.aligned." + form + " " + sums + ", " + a + ", " + b + ", 1" + modes + ";");
        }
        text.add("wgmma.commit_group.sync.aligned;").add("wgmma.wait_group.sync.aligned 0;");
        code.constraints.add("~{memory}");
        return code.define("ptr %sums, i32 %at, ptr %words, ptr %left, ptr %right", text.toString());
    }

    /** Returns the operand for some columns of two rows of sums. The instructions take them by pairs, each row's in turn. */
    private String sums(int columns) {
        body.append("  %below = add i32 %at, %width\n");
        List<String> registers = new ArrayList<>();
        for (int i = 0; i < 2 * columns; i++) {
            registers.add(output(element("i32", "%sums", i / 2 % 2 == 0 ? "%at" : "%below", i / 4 * 2 + i % 2)));
        }
        for (int i = 0; i < outputs.size(); i++) {
            input(Integer.toString(i), "i32 " + define("load i32, ptr " + outputs.get(i)));
        }
        return list(registers);
    }

    private String element(String type, String array, String index, int further) {
        return define(
                "getelementptr " + type + ", ptr " + array + ", i32 " + define("add i32 " + index + ", " + further));
    }

    private String define(String instruction) {
        String name = "%v" + names++;
        body.append("  ").append(name).append(" = ").append(instruction).append('\n');
        return name;
    }

    /** Returns the operand of a result that goes to an address. All results come before any input. */
    private String output(String address) {
        outputs.add(address);
        constraints.add("=r");
        return "$" + (constraints.size() - 1);
    }

    private String load(String type, String address) {
        return input(type.equals("i64") ? "l" : "r", type + " " + define("load " + type + ", ptr " + address));
    }

    private String input(String constraint, String value) {
        operands.add(value);
        constraints.add(constraint);
        return "$" + (constraints.size() - 1);
    }

    private static String list(List<String> registers) {
        return "{" + String.join(", ", registers) + "}";
    }

    private String define(String parameters, String assembly) {
        String type = list(Collections.nCopies(outputs.size(), "i32"));
        String results = define("call " + type + " asm sideeffect \"" + assembly + "\", \""
                + String.join(",", constraints) + "\"(" + String.join(", ", operands) + ") convergent nounwind");
        for (int i = 0; i < outputs.size(); i++) {
            String value = define("extractvalue " + type + " " + results + ", " + i);
            body.append("  store i32 " + value + ", ptr " + outputs.get(i) + "\n");
        }
        return "define void @NAME(" + parameters + ") {\n" + body + "  ret void\n}\n";
    }
}
