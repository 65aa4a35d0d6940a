package dev.kiln.host.codegen;

import dev.kiln.target.internal.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Definitions kept as LLVM text in resources, of which a compile parses only those that it needs.
 *
 * <p>A blank line ends a definition. A line {@code ; for A B: a1 b1 | a2 b2} before one repeats it for each row, with
 * the row's words in place of <code>${A}</code> and <code>${B}</code>; the last name takes the rest of its row.
 */
final class IrLibrary {
    private static final String FOR = "; for ";
    private static final String LAYOUT = read("layout.ll");
    private static final Map<String, Map<String, Definition>> FILES = new ConcurrentHashMap<>();

    private record Definition(String template, Map<String, String> words) {}

    private final List<String> files;

    IrLibrary(String... files) {
        this.files = List.of(files);
    }

    boolean defines(String name) {
        return find(name) != null;
    }

    /** Returns a module of this text and of the definitions that it, or the list of names, leads to. */
    String module(String own, List<String> names) {
        var text = new StringBuilder(LAYOUT).append(own);
        var pending = new ArrayDeque<>(names);
        pending.addAll(mentions(own));
        Set<String> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            String name = pending.remove();
            Definition definition = seen.add(name) && !name.startsWith("llvm.") ? find(name) : null;
            if (definition != null) {
                String body = fill(definition.template, definition.words);
                text.append(body).append('\n');
                pending.addAll(mentions(body));
            }
        }
        return text.toString();
    }

    /** Replaces each <code>${NAME}</code> that has a value. */
    static String fill(String template, Map<String, String> values) {
        var text = new StringBuilder();
        int done = 0;
        for (int start = template.indexOf("${"); start >= 0; start = template.indexOf("${", start + 1)) {
            int end = template.indexOf('}', start);
            String value = values.get(template.substring(start + 2, end));
            if (value != null) {
                text.append(template, done, start).append(value);
                done = end + 1;
            }
        }
        return text.append(template, done, template.length()).toString();
    }

    static String read(String file) {
        return Resources.text(IrLibrary.class.getResourceAsStream(file), file);
    }

    /** Later files are read only if the earlier ones lack the name. */
    private @Nullable Definition find(String name) {
        for (String file : files) {
            Definition definition = index(file).get(name);
            if (definition != null) {
                return definition;
            }
        }
        return null;
    }

    static Set<String> names(String file) {
        return index(file).keySet();
    }

    private static Map<String, Definition> index(String file) {
        Map<String, Definition> index = FILES.get(file);
        if (index == null) {
            index = new HashMap<>();
            String text = read(file) + "\n";
            for (int start = 0, end; (end = text.indexOf("\n\n", start)) >= 0; start = end + 2) {
                add(text.substring(start, end), index);
            }
            FILES.put(file, index);
        }
        return index;
    }

    private static void add(String paragraph, Map<String, Definition> index) {
        List<Map<String, String>> rows = List.of(Map.of());
        var template = new StringBuilder();
        for (String line : paragraph.split("\n", -1)) {
            if (line.startsWith(FOR)) {
                rows = multiply(rows, line);
            } else if (!line.startsWith(";")) {
                template.append(line).append('\n');
            }
        }
        if (!template.isEmpty()) {
            String text = template.toString();
            String heading = text.substring(text.indexOf('@'), text.indexOf('\n'));
            for (Map<String, String> words : rows) {
                index.put(nameAt(fill(heading, words), 0), new Definition(text, words));
            }
        }
    }

    private static List<Map<String, String>> multiply(List<Map<String, String>> rows, String line) {
        int colon = line.indexOf(':');
        String[] names = line.substring(FOR.length(), colon).split(" ", -1);
        List<Map<String, String>> product = new ArrayList<>();
        for (String row : line.substring(colon + 1).split("\\|", -1)) {
            String[] words = row.strip().split(" ", names.length);
            for (Map<String, String> earlier : rows) {
                var joined = new HashMap<>(earlier);
                for (int i = 0; i < names.length; i++) {
                    joined.put(names[i], i < words.length ? words[i] : "");
                }
                product.add(joined);
            }
        }
        return product;
    }

    private static List<String> mentions(String text) {
        List<String> names = new ArrayList<>();
        for (int at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
            names.add(nameAt(text, at));
        }
        return names;
    }

    private static String nameAt(String text, int sigil) {
        int end = sigil + 1;
        while (end < text.length() && " ,()\n".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return text.substring(sigil + 1, end);
    }
}
