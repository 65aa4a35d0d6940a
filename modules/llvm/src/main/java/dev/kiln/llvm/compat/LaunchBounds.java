package dev.kiln.llvm.compat;

import dev.kiln.llvm.compat.Tokens.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Repeats the {@code "nvvm.*"} attributes, which LLVM 20 would ignore, as {@code !nvvm.annotations}. */
final class LaunchBounds {
    private final Tokens tokens;
    private final Edits edits;
    private final List<Integer> definitions = new ArrayList<>();
    private boolean needed;

    LaunchBounds(Tokens tokens, Edits edits) {
        this.tokens = tokens;
        this.edits = edits;
    }

    void definition(int token) {
        definitions.add(token);
    }

    void string(int token) {
        needed |= tokens.startsWith(token, "\"nvvm.");
    }

    /** Runs last, since attribute groups follow the functions that use them. */
    void annotate() {
        if (!needed) {
            return;
        }
        Map<String, Map<String, String>> groups = new HashMap<>();
        long nextNode = 0;
        for (int token = 0; token < tokens.count(); token = tokens.last(token) + 1) {
            if (tokens.is(token, "attributes") && tokens.opens(token + 3, '{')) {
                Map<String, String> group = new LinkedHashMap<>();
                for (int member = token + 4; member < tokens.last(token + 3); member++) {
                    read(member, group);
                }
                groups.put(tokens.text(token + 1), group);
            } else if (tokens.first(token) == '!'
                    && Tokens.isCount(tokens.text(token).substring(1))) {
                nextNode = Math.max(nextNode, Long.parseLong(tokens.text(token).substring(1)) + 1);
            }
        }
        var nodes = new StringJoiner(", ", "!nvvm.annotations = !{", "}").setEmptyValue("");
        for (int definition : definitions) {
            for (String annotation : annotations(definition, groups)) {
                nodes.add("!" + nextNode);
                edits.append("!" + nextNode++ + " = !{" + annotation + "}");
            }
        }
        edits.append(nodes.toString());
    }

    private List<String> annotations(int definition, Map<String, Map<String, String>> groups) {
        int name = definition + 1;
        while (tokens.first(name) != '@' && !tokens.startsEntity(name)) {
            name = tokens.last(name) + 1;
        }
        if (tokens.first(name) != '@' || !tokens.opens(name + 1, '(')) {
            return List.of();
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int token = name + 1; !tokens.startsEntity(token); token = tokens.last(token) + 1) {
            if (tokens.first(token) == '#') {
                values.putAll(groups.getOrDefault(tokens.text(token), Map.of()));
            }
            read(token, values);
        }
        var constants = new StringJoiner(", ", "!{", "}");
        List<Item> parameters = tokens.items(name + 1);
        for (int i = 0; i < parameters.size(); i++) {
            if (tokens.find(parameters.get(i), "\"nvvm.grid_constant\"") >= 0) {
                values.put("grid_constant", constants.add("i32 " + (i + 1)).toString());
            }
        }
        List<String> annotations = new ArrayList<>();
        for (Map.Entry<String, String> value : values.entrySet()) {
            annotations.add("ptr " + tokens.text(name) + ", !\"" + value.getKey() + "\", " + value.getValue());
        }
        return annotations;
    }

    private void read(int token, Map<String, String> values) {
        if (!tokens.startsWith(token, "\"nvvm.") || tokens.unquoted(token).length() < "nvvm.".length()) {
            return;
        }
        String key = tokens.unquoted(token).substring("nvvm.".length());
        switch (key) {
            case "maxntid", "reqntid" -> readNumbers(token, key, 3, values);
            case "cluster_dim" -> readNumbers(token, key + "_", 3, values);
            case "minctasm", "maxnreg", "maxclusterrank" -> readNumbers(token, key, 1, values);
            case "blocksareclusters" ->
                throw tokens.error(
                        token,
                        "\"nvvm.blocksareclusters\" has no equivalent in LLVM 20, which Kiln compiles with."
                                + " Count the grid in blocks, and remove the attribute");
            default -> {}
        }
    }

    private void readNumbers(int token, String key, int axes, Map<String, String> values) {
        String[] numbers = (tokens.first(token + 1) == '=' ? tokens.unquoted(token + 2) : "").split(",", -1);
        for (int axis = 0; axis < numbers.length; axis++) {
            if (axis == axes || !Tokens.isCount(numbers[axis].strip())) {
                throw tokens.error(
                        token,
                        tokens.text(token) + " needs " + (axes == 1 ? "a number" : "one to three numbers")
                                + " as its value, such as \"128\"");
            }
            values.put(axes == 1 ? key : key + "xyz".charAt(axis), "i32 " + numbers[axis].strip());
        }
    }
}
