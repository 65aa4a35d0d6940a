package dev.kiln.frontend.java.ir;

import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.lines.LineTable;
import dev.kiln.frontend.java.lines.SourceFolders;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Overload;
import dev.kiln.target.portable.TensorMapLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints a module as LLVM's text. No other class of the front end writes any, but for {@link LineTable}. */
final class Printer {
    /** The scope that {@code Gpu} promises. The whole system's is slower, on AMD by far. */
    private static final String DEVICE = " syncscope(\"device\") ";

    private static final String HEADER = "!0 = !{!\"branch_weights\", i32 1, i32 1048575}\n";

    private final StringBuilder out = new StringBuilder(HEADER);
    private final List<Callee> externals = new ArrayList<>();
    private final StringBuilder declarations = new StringBuilder();
    private final Set<String> declared = new HashSet<>();
    private final @Nullable LineTable lines;

    Printer(@Nullable SourceFolders sources) {
        lines = sources == null ? null : new LineTable(sources);
    }

    boolean hasLines() {
        return lines != null;
    }

    int length() {
        return out.length();
    }

    String finish() {
        return out.append(declarations)
                .append(lines == null ? "" : lines.text())
                .toString();
    }

    IrModule.Part asPart(String prefix) {
        return new IrModule.Part(prefix, out.substring(HEADER.length()), List.copyOf(externals));
    }

    void include(IrModule.Part part) {
        out.append(part.text());
        for (Callee external : part.externals()) {
            declare(external);
        }
    }

    void define(Global global, Operand contents) {
        out.append('@').append(global.name);
        switch (global.kind) {
            case SHARED ->
                out.append(" = internal addrspace(3) global ")
                        .append(contents.type())
                        .append(" undef, align 16\n");
            case DYNAMIC_SHARED ->
                text(" = external addrspace(3) global ").type(contents.type()).text(", align 16\n");
            case TABLE -> text(" = private constant ").typed(contents).text(", align 16\n");
            case LITERAL ->
                text(" = private unnamed_addr constant ").typed(contents).text(", align 8\n");
        }
    }

    void define(Function function) {
        boolean kernel = function.stringAttributes.containsKey(IrAttributes.KERNEL);
        out.append(kernel ? "define " : "define internal ")
                .append(function.result)
                .append(" @")
                .append(function.name)
                .append('(');
        for (int i = 0; i < function.parameters.size(); i++) {
            Register parameter = function.parameters.get(i);
            out.append(i == 0 ? "" : ", ").append(parameter.type());
            text(
                    switch (function.promises.get(i)) {
                        case NONE -> " ";
                        case READ_ONLY -> " readonly ";
                        case INT_LENGTH -> " range(i64 0, " + (1L << 31) + ") ";
                        case LONG_LENGTH -> " range(i64 0, " + Long.MIN_VALUE + ") ";
                        case TENSOR_MAP ->
                            " byval([" + TensorMapLayout.BYTES + " x i8]) align " + TensorMapLayout.ALIGNMENT + " ";
                    });
            operand(parameter);
        }
        text(function.parameters.isEmpty() || function.needed.isEmpty() ? "" : ", ")
                .typed(function.needed);
        text(") nounwind");
        for (Function.Attribute attribute : function.attributes) {
            text(" ").keyword(attribute);
        }
        for (var attribute : function.stringAttributes.entrySet()) {
            text(" ").quoted(attribute.getKey());
            if (!attribute.getValue().isEmpty()) {
                text("=").quoted(attribute.getValue());
            }
        }
        Place start = function.start;
        String location = "";
        if (lines != null && start != null) {
            text(" !dbg ").text(lines.begin(start));
            location = ", !dbg " + lines.location(start);
        }
        text(" {\n");
        for (BasicBlock block : Chains.join(function.blocks)) {
            text(block.label.name()).text(":\n");
            for (Instruction instruction : block.instructions) {
                if (instruction.form() == Instruction.Form.LINE) {
                    Place place = ((Operand.Line) instruction.operands().getFirst()).place();
                    location = ", !dbg " + requireNonNull(lines).location(place);
                } else if (instruction.form() == Instruction.Form.ANNOTATION) {
                    out.setLength(out.length() - 1);
                    instruction(instruction).text("\n");
                } else {
                    text("  ");
                    if (instruction.result() != null) {
                        operand(instruction.result()).text(" = ");
                    }
                    instruction(instruction).text(location).text("\n");
                }
            }
        }
        text("}\n");
    }

    void define(Callee function, InlineAssembly body) {
        List<Register> parameters = new ArrayList<>();
        for (IrType type : function.parameters()) {
            parameters.add(new Register(type, "p" + parameters.size()));
        }
        text("define ")
                .type(function.result())
                .text(" @" + function.name() + "(")
                .typed(parameters)
                .text(") {\n");
        List<Register> operands = new ArrayList<>();
        for (Register parameter : parameters) {
            IrType type = InlineAssembly.inRegister(parameter.type());
            Register operand =
                    type.equals(parameter.type()) ? parameter : new Register(type, parameter.name() + ".wide");
            if (!operand.equals(parameter)) {
                String cast = parameter.type() == IrType.Scalar.I1 ? " = zext " : " = sext ";
                operand(operand)
                        .text(cast)
                        .typed(parameter)
                        .text(" to ")
                        .type(type)
                        .text("\n");
            }
            operands.add(operand);
        }
        var result = new Register(InlineAssembly.inRegister(function.result()), "result");
        boolean gives = result.type() != IrType.Scalar.VOID;
        boolean touchesMemory = body.touchesMemory();
        String clobber = !touchesMemory ? "" : body.constraints().isEmpty() ? "~{memory}" : ",~{memory}";
        text(gives ? "%result = call " : "call ").type(result.type());
        text(touchesMemory ? " asm sideeffect " : " asm ").quoted(body.text());
        text(", ")
                .quoted(body.constraints() + clobber)
                .text("(")
                .typed(operands)
                .text(") nounwind");
        text(touchesMemory || body.convergent() ? "" : " willreturn memory(none)");
        text(body.convergent() ? " convergent\n" : "\n");
        if (!result.type().equals(function.result())) {
            text("%narrow = trunc ")
                    .typed(result)
                    .text(" to ")
                    .type(function.result())
                    .text("\n");
            result = new Register(function.result(), "narrow");
        }
        (gives ? text("ret ").typed(result) : text("ret void")).text("\n}\n");
    }

    private Printer instruction(Instruction one) {
        List<? extends Operand> operands = one.operands();
        List<Label> labels = one.labels();
        return switch (one.form()) {
            case BINARY -> variant(one).pair(operands);
            case NEGATE -> text("fneg ").typed(operands);
            case FREEZE -> text("freeze ").typed(operands);
            case COMPARE_INTEGERS -> text("icmp ").variant(one).pair(operands);
            case COMPARE_FLOATS -> text("fcmp ").variant(one).pair(operands);
            case CAST -> variant(one).typed(operands).text(" to ").resultType(one);
            case SELECT -> text("select ").typed(operands);
            case EXTRACT -> text("extractvalue ").withPath(operands, 1);
            case INSERT -> text("insertvalue ").withPath(operands, 2);
            case EXTRACT_LANE -> text("extractelement ").typed(operands);
            case INSERT_LANE -> text("insertelement ").typed(operands);
            case ALLOCATE -> text("alloca ").type(requireNonNull(one.type())).text(", align 16");
            case ADDRESS ->
                text("getelementptr inbounds ")
                        .type(requireNonNull(one.type()))
                        .text(", ")
                        .typed(operands);
            case LOAD ->
                text("load ").resultType(one).text(", ").typed(operands).alignedAs(one.type());
            case STORE -> text("store ").typed(operands).alignedAs(one.type());
            case ATOMIC_LOAD ->
                text("load atomic ")
                        .resultType(one)
                        .text(", ")
                        .typed(operands)
                        .text(DEVICE + "monotonic")
                        .alignedAs(requireNonNull(one.result()).type());
            case ATOMIC_STORE ->
                text("store atomic ")
                        .typed(operands)
                        .text(DEVICE + "monotonic")
                        .alignedAs(operands.getFirst().type());
            case ATOMIC -> text("atomicrmw ").variant(one).typed(operands).text(DEVICE + "monotonic");
            case COMPARE_EXCHANGE -> text("cmpxchg ").typed(operands).text(DEVICE + "monotonic monotonic");
            case FENCE -> text("fence" + DEVICE + "seq_cst");
            case CALL -> call(requireNonNull(one.callee()), operands);
            case PHI -> text("phi ").resultType(one).incoming(operands, labels);
            case JUMP -> text("br ").label(labels.getFirst());
            case BRANCH -> branch(operands, labels);
            case RARE_BRANCH -> branch(operands, labels).text(", !prof !0");
            case SWITCH -> cases(operands, labels);
            case RETURN -> operands.isEmpty() ? text("ret void") : text("ret ").typed(operands);
            case UNREACHABLE -> text("unreachable");
            case LINE -> this;
            case ANNOTATION ->
                text(", !annotation !{!")
                        .quoted(((Operand.Text) operands.getFirst()).text())
                        .text("}");
        };
    }

    private Printer call(Callee callee, List<? extends Operand> arguments) {
        declare(callee);
        return text("call ")
                .type(callee.result())
                .text(" @")
                .text(callee.name())
                .text("(")
                .typed(arguments)
                .text(")");
    }

    private void declare(Callee callee) {
        if (!callee.external() || declared.contains(callee.name())) {
            return;
        }
        externals.add(callee);
        if (callee.portable() != null) {
            declare(callee.portable());
            return;
        }
        declared.add(callee.name());
        var types = new StringJoiner(", ", "(", ")\n");
        for (IrType type : callee.parameters()) {
            types.add(type.toString());
        }
        declarations.append("declare " + callee.result() + " @" + callee.name() + types);
    }

    /** The module brings each expansion with it, so that a target of any kind and any age can compile it. */
    private void declare(Overload overload) {
        if (declared.add(overload.symbol())) {
            declarations.append(overload.forModule());
            for (Overload used : overload.uses()) {
                declare(used);
            }
        }
    }

    private Printer incoming(List<? extends Operand> values, List<Label> sources) {
        for (int i = 0; i < values.size(); i++) {
            text(i == 0 ? " [" : ", [")
                    .operand(values.get(i))
                    .text(", %")
                    .text(sources.get(i).name())
                    .text("]");
        }
        return this;
    }

    private Printer branch(List<? extends Operand> flag, List<Label> targets) {
        return text("br ")
                .typed(flag)
                .text(", ")
                .label(targets.get(0))
                .text(", ")
                .label(targets.get(1));
    }

    private Printer cases(List<? extends Operand> operands, List<Label> targets) {
        text("switch ")
                .typed(operands.getFirst())
                .text(", ")
                .label(targets.getLast())
                .text(" [");
        for (int i = 1; i < operands.size(); i++) {
            text(" ").typed(operands.get(i)).text(", ").label(targets.get(i - 1));
        }
        return text(" ]");
    }

    private Printer alignedAs(@Nullable IrType element) {
        return element instanceof IrType.Scalar scalar ? text(", align " + scalar.bits() / Byte.SIZE) : this;
    }

    private Printer pair(List<? extends Operand> operands) {
        return typed(operands.get(0)).text(", ").operand(operands.get(1));
    }

    private Printer withPath(List<? extends Operand> operands, int pathStart) {
        typed(operands.subList(0, pathStart));
        for (Operand index : operands.subList(pathStart, operands.size())) {
            text(", ").operand(index);
        }
        return this;
    }

    private Printer typed(List<? extends Operand> operands) {
        for (int i = 0; i < operands.size(); i++) {
            text(i == 0 ? "" : ", ").typed(operands.get(i));
        }
        return this;
    }

    private Printer typed(Operand operand) {
        return type(operand.type()).text(" ").operand(operand);
    }

    @SuppressWarnings("IfChainToSwitch") // A switch on types is linked at run time, which slows a cold start.
    private Printer operand(Operand operand) {
        if (operand instanceof Register register) {
            return text("%").text(register.name());
        } else if (operand instanceof Constant constant) {
            return text(spelling(constant));
        } else if (operand instanceof Global global) {
            return text("@").text(global.name);
        } else if (operand instanceof Operand.Composite composite) {
            boolean array = composite.type() instanceof IrType.Array;
            return text(array ? "[" : "{").typed(composite.elements()).text(array ? "]" : "}");
        } else if (operand instanceof Operand.Text literal) {
            return text("c").quoted(literal.text() + '\0');
        }
        return text(operand instanceof Operand.Zero ? "zeroinitializer" : "poison");
    }

    private static String spelling(Constant constant) {
        long bits = constant.bits();
        return switch (constant.type()) {
            case I1 -> String.valueOf(bits != 0);
            case I8, I16, I32, I64 -> Long.toString(bits);
            case HALF -> "0xH" + HexFormat.of().toHexDigits((short) bits);
            case FLOAT -> "0x" + Long.toHexString(asDouble((int) bits));
            case DOUBLE -> "0x" + Long.toHexString(bits);
            case BITS128, PTR, SHARED_PTR, VOID -> "null";
        };
    }

    /** LLVM writes a float as the equal double. Widening a NaN by hand keeps its payload. */
    private static long asDouble(int bits) {
        float number = Float.intBitsToFloat(bits);
        return Float.isNaN(number)
                ? (bits & Long.MIN_VALUE) | (0x7ffL << 52) | ((bits & 0x7fffffL) << 29)
                : Double.doubleToRawLongBits(number);
    }

    private Printer quoted(String text) {
        return text(IrType.quote(text));
    }

    private Printer variant(Instruction instruction) {
        return keyword(requireNonNull(instruction.variant())).text(" ");
    }

    private Printer keyword(Enum<?> word) {
        return text(word.name().toLowerCase(Locale.ROOT));
    }

    private Printer resultType(Instruction instruction) {
        return type(requireNonNull(instruction.result()).type());
    }

    private Printer type(IrType type) {
        return text(type.toString());
    }

    private Printer label(Label label) {
        return text("label %").text(label.name());
    }

    private Printer text(String text) {
        out.append(text);
        return this;
    }
}
