package dev.kiln.target.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/**
 * What a Java kernel is compiled for, of one argument: its classes, the code of its lambdas, and its constants. The rest of
 * the argument is its leaves, each a parameter in the kernel's signature. Those of fixed arguments come first.
 *
 * <p>The text is canonical, so it serves as a key. It lists the nodes in prefix order, each as its kind, its words and the
 * number of its parts: {@code object,LScale;,1 leaf,F,0}. Classes are descriptors.
 */
public record ValueShape(Kind kind, List<String> words, List<ValueShape> parts) {
    /** The option of a module, and the property of a kernel, that has a shape for each argument, the receiver first. */
    public static final String KEY = "java-shapes";

    /** The text of {@link Kind#DECLARED}. */
    public static final String DECLARED = "declared,0";

    /** What a node stands for, and its words. */
    public enum Kind {
        /** A whole argument that is one parameter, of the type that the method declares. */
        DECLARED,
        /** A whole argument that a launch does not pass. Its one part has constants where another would have leaves. */
        FIXED,
        /** The class of a number, an enum, an array or a view; for a view of records, then theirs. */
        LEAF,
        /** The class of a number or an enum, and its bits or its ordinal. */
        CONSTANT,
        NULL,
        /** A string. */
        TEXT,
        /** The class that a {@code Class} stands for. */
        CLASS,
        /** A class. The parts are its fields. */
        OBJECT,
        /** The components of a {@link LiveLambda}. The parts are what it captured. */
        LAMBDA,
        /** The class of an array, or {@code List}. The parts are its elements. */
        LIST;

        private final String word = name().toLowerCase(Locale.ROOT);
    }

    /** Returns the text of a node, less the nodes of its parts. */
    public static String node(Kind kind, int parts, String... words) {
        var text = new StringBuilder(kind.word);
        for (String word : words) {
            text.append(',')
                    .append(word.replace("%", "%0")
                            .replace(",", "%1")
                            .replace(" ", "%2")
                            .replace("|", "%3"));
        }
        return text.append(',').append(parts).toString();
    }

    /**
     * Reads a shape's text.
     *
     * @throws IllegalArgumentException if it is not one
     */
    public static ValueShape parse(String text) {
        Iterator<String> nodes = Arrays.asList(text.split(" ", -1)).iterator();
        ValueShape shape = parse(nodes, 0);
        if (nodes.hasNext()) {
            throw new IllegalArgumentException("a shape goes on after its end");
        }
        return shape;
    }

    private static ValueShape parse(Iterator<String> nodes, int depth) {
        if (!nodes.hasNext() || depth > Dissection.MAX_DEPTH + 1) {
            throw new IllegalArgumentException("a shape is cut short or too deep");
        }
        String[] fields = nodes.next().split(",", -1);
        List<String> words = new ArrayList<>();
        for (int i = 1; i < fields.length - 1; i++) {
            words.add(fields[i]
                    .replace("%3", "|")
                    .replace("%2", " ")
                    .replace("%1", ",")
                    .replace("%0", "%"));
        }
        List<ValueShape> parts = new ArrayList<>();
        for (int count = Integer.parseInt(fields[fields.length - 1]); count > 0; count--) {
            parts.add(parse(nodes, depth + 1));
        }
        return new ValueShape(Kind.valueOf(fields[0].toUpperCase(Locale.ROOT)), words, parts);
    }

    /** Returns the text of one of the arguments' shapes. A list ends at the last that is not {@link #DECLARED}. */
    public static String at(List<String> shapes, int argument) {
        return argument < shapes.size() ? shapes.get(argument) : DECLARED;
    }

    /** Returns the shapes with one replaced. */
    public static List<String> with(List<String> shapes, int argument, String shape) {
        List<String> changed = new ArrayList<>(shapes);
        while (changed.size() <= argument) {
            changed.add(DECLARED);
        }
        changed.set(argument, shape);
        return trimmed(changed);
    }

    public static List<String> trimmed(List<String> shapes) {
        int end = shapes.size();
        while (end > 0 && shapes.get(end - 1).equals(DECLARED)) {
            end--;
        }
        return shapes.subList(0, end);
    }

    /** Returns the value of the property for some shapes. */
    public static String join(List<String> shapes) {
        return String.join("|", shapes);
    }

    public static List<String> split(String property) {
        return property.isEmpty() ? List.of() : List.of(property.split("\\|", -1));
    }

    public static boolean isFixed(String shape) {
        return shape.startsWith(Kind.FIXED.word);
    }

    public int leaves() {
        int count = kind == Kind.LEAF || kind == Kind.DECLARED ? 1 : 0;
        for (ValueShape part : parts) {
            count += part.leaves();
        }
        return count;
    }

    @Override
    public String toString() {
        var text = new StringBuilder(node(kind, parts.size(), words.toArray(new String[0])));
        for (ValueShape part : parts) {
            text.append(' ').append(part);
        }
        return text.toString();
    }
}
