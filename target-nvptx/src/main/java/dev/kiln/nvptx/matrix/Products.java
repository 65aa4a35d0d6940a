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
    /** Starts the assembly of a warpgroup's product. */
    static final String MARK = "// multiplyInWarpgroup";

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
        String sums = code.sums("%at", "%width", 2);
        code.readOutputs();
        String a = code.fragment("%a", "%aAt");
        String b = list(List.of(code.input("r", "i32 %b0"), code.input("r", "i32 %b1")));
        String type = type(element);
        String form = element.equals("I8")
                ? "m16n8k32.row.col.s32.s8.s8.s32"
                : "m16n8k16.row.col.f32." + type + "." + type + ".f32";
        return code.define(
                "ptr %sums, i32 %at, i32 %width, ptr %a, i32 %aAt, i32 %b0, i32 %b1",
                "mma.sync.aligned." + form + " " + sums + ", " + a + ", " + b + ", " + sums + ";");
    }

    /** It is one piece of assembly, so that no move of a register can come after the fence. It takes the method's constants. */
    static String inWarpgroup(List<String> constants) {
        String element = constants.get(0);
        int bands = Integer.parseInt(constants.get(1));
        int columns = Integer.parseInt(constants.get(2));
        int slices = Integer.parseInt(constants.get(3));
        boolean held = constants.get(4).equals("1");
        var code = new Products();
        int width = columns / 4;
        List<String> sums = new ArrayList<>();
        for (int band = 0; band < bands; band++) {
            sums.add(code.sums(Integer.toString(2 * band * width), Integer.toString(width), width));
        }
        code.readOutputs();
        String type = type(element);
        boolean integers = element.equals("I8");
        String form = "m64n" + columns + (integers ? "k32.s32." : "k16.f32.") + type + "." + type;
        String modes = integers ? "" : ", 1, 1, " + (held ? "" : constants.get(5) + ", ") + constants.get(6);
        var text = new StringJoiner("\n\t").add(MARK).add("wgmma.fence.sync.aligned;");
        for (int slice = 0; slice < slices; slice++) {
            String b = code.load("i64", code.element("i64", "%right", "0", slice));
            for (int band = 0; band < bands; band++) {
                int piece = slice * bands + band;
                String a = held
                        ? code.fragment("%words", Integer.toString(4 * piece))
                        : code.load("i64", code.element("i64", "%left", "0", piece));
                text.add("wgmma.mma_async.sync.aligned." + form + " " + sums.get(band) + ", " + a + ", " + b + ", 1"
                        + modes + ";");
            }
        }
        text.add("wgmma.commit_group.sync.aligned;").add("wgmma.wait_group.sync.aligned " + constants.get(7) + ";");
        code.constraints.add("~{memory}");
        return code.define("ptr %sums, ptr %words, ptr %left, ptr %right", text.toString());
    }

    static String await(int sums) {
        var code = new Products();
        for (int i = 0; i < sums; i++) {
            code.output(code.element("i32", "%sums", "0", i));
        }
        code.readOutputs();
        code.constraints.add("~{memory}");
        return code.define("ptr %sums", "wgmma.wait_group.sync.aligned 0;");
    }

    /** Returns the operand for some columns of two rows of sums. The instructions take them by pairs, each row's in turn. */
    private String sums(String at, String width, int columns) {
        String below = define("add i32 " + at + ", " + width);
        List<String> registers = new ArrayList<>();
        for (int i = 0; i < 2 * columns; i++) {
            registers.add(output(element("i32", "%sums", i / 2 % 2 == 0 ? at : below, i / 4 * 2 + i % 2)));
        }
        return list(registers);
    }

    /** Makes each result's register start with what its address holds. */
    private void readOutputs() {
        for (int i = 0; i < outputs.size(); i++) {
            input(Integer.toString(i), "i32 " + define("load i32, ptr " + outputs.get(i)));
        }
    }

    private String fragment(String array, String at) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            words.add(load("i32", element("i32", array, at, i)));
        }
        return list(words);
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
