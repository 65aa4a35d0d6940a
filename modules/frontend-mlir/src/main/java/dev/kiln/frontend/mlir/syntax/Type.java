package dev.kiln.frontend.mlir.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** A type, in the one spelling that {@code mlir-opt} prints. */
public record Type(String text) {
    /** The size of a dimension that is known only at run time. */
    public static final String DYNAMIC = "?";

    /** LLVM's pointer into the generic address space. */
    public static final Type POINTER = new Type("!llvm.ptr");

    private static final int MAX_BITS = 1 << 16;

    /** Returns the integer type of this many bits. */
    public static Type integer(int bits) {
        return new Type("i" + bits);
    }

    /** Returns the types as a list in parentheses. */
    public static String list(List<Type> types) {
        return types.stream().map(Type::text).collect(joining(", ", "(", ")"));
    }

    /** Returns the types of these values as a list in parentheses. */
    public static String listOf(List<Value> values) {
        return list(values.stream().map(Value::type).toList());
    }

    /** Returns the name before any parameters: {@code memref} for {@code memref<4xf32>}. */
    public String name() {
        return new Lexer(text).token();
    }

    /** Returns what stands between the angle brackets, split at its commas. */
    public List<String> parameters() {
        var in = new Lexer(text);
        in.next();
        return in.sees("<") ? in.nextList("<", ">", () -> in.nextItem("")) : List.of();
    }

    /** Returns the sizes of a memref or vector, each a number or {@link #DYNAMIC}. Other types have none. */
    public List<String> shape() {
        List<String> sizes = new ArrayList<>();
        String rest = isShaped() ? parameters().getFirst() : "";
        while (!rest.isEmpty() && (Character.isDigit(rest.charAt(0)) || rest.startsWith(DYNAMIC))) {
            sizes.add(rest.substring(0, rest.indexOf('x')));
            rest = rest.substring(rest.indexOf('x') + 1);
        }
        return sizes;
    }

    /** Returns the element of a memref or vector, and any other type itself. */
    public Type element() {
        int shape = shape().stream().mapToInt(size -> size.length() + 1).sum();
        return isShaped() ? new Type(parameters().getFirst().substring(shape)) : this;
    }

    /** Returns whether a memref has strides or an affine map. The printer calls every such map {@code #map...}. */
    public boolean hasLayout() {
        return parameters().stream().skip(1).anyMatch(part -> part.startsWith("strided") || part.startsWith("#map"));
    }

    /** Returns whether this is one of the four floating-point types that GPUs compute with. */
    public boolean isFloat() {
        return List.of("f16", "bf16", "f32", "f64").contains(text);
    }

    /** Returns the width of a signless integer, of a float, or of a short vector of them in one dimension; else 0. */
    public int bits() {
        if (name().equals("vector")) {
            long bits = shape().size() == 1 ? Math.min(MAX_BITS + 1, Long.parseLong(shape().getFirst())) : 0;
            bits *= element().bits();
            return bits <= MAX_BITS ? (int) bits : 0;
        }
        boolean integer = text.startsWith("i") && Character.isDigit(text.charAt(1));
        return integer || isFloat() ? Integer.parseInt(text.substring(text.startsWith("b") ? 2 : 1)) : 0;
    }

    /** Returns the parameters of a function type. */
    public List<Type> inputs() {
        var in = new Lexer(text);
        return in.nextList("(", ")", () -> new Type(in.nextItem("")));
    }

    /** Returns the results of a function type. */
    public List<Type> results() {
        var in = new Lexer(text);
        in.nextGroup();
        in.expect("->");
        return GenericParser.resultTypes(in);
    }

    private boolean isShaped() {
        return name().equals("memref") || name().equals("vector");
    }

    @Override
    public String toString() {
        return text;
    }
}
