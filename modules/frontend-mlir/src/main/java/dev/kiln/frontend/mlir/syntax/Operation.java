package dev.kiln.frontend.mlir.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An operation and all that it holds, open to change. Attributes stay text. An operation that Kiln writes itself is
 * held as text too, in custom form, which changes less between MLIR's versions than the generic form's attributes do.
 */
public final class Operation {
    private static final String SYMBOL = "sym_name";

    final List<String> successors = new ArrayList<>();
    final Map<String, String> properties = new LinkedHashMap<>();
    final Map<String, String> attributes = new LinkedHashMap<>();
    final List<List<Block>> regions = new ArrayList<>();
    final String customForm;

    /** What stands before the equals sign: "", {@code %5}, or {@code %5:2} for two results. */
    String results = "";

    String location = "";

    private final String name;
    private final List<Value> operands = new ArrayList<>();
    private final List<Type> resultTypes = new ArrayList<>();

    Operation(String name, String customForm) {
        this.name = name;
        this.customForm = customForm;
    }

    /** Returns an operation in custom form, with no location. */
    public static Operation written(String text) {
        return new Operation("", text.strip());
    }

    /** Returns a {@code builtin.module} that holds these. */
    public static Operation module(List<Operation> members) {
        var module = new Operation("builtin.module", "");
        module.regions.add(List.of(new Block("", List.of(), new ArrayList<>(members))));
        return module;
    }

    /** Returns an operation in custom form, at this one's location. The text names its own results. */
    public Operation beside(String text) {
        Operation other = written(text);
        other.location = location;
        return other;
    }

    /** Returns an operation in custom form that has this one's results and location. */
    public Operation replacedBy(String text) {
        Operation other = beside(text);
        other.results = results;
        return other;
    }

    /** Returns the full name, such as {@code gpu.func}; "" for one that Kiln wrote. */
    public String name() {
        return name;
    }

    /** Returns whether the operation has this name. */
    public boolean is(String name) {
        return this.name.equals(name);
    }

    /** Returns the dialect, such as {@code gpu}. */
    public String dialect() {
        return name.substring(0, Math.max(0, name.indexOf('.')));
    }

    /** Returns the operands, which may be changed. */
    public List<Value> operands() {
        return operands;
    }

    /** Returns the operand at this position. */
    public Value operand(int index) {
        return operands.get(index);
    }

    /** Returns the types of the results. */
    public List<Type> resultTypes() {
        return resultTypes;
    }

    /** Returns the only result. */
    public Value result() {
        return new Value(results, resultTypes.getFirst());
    }

    /** Gives the only result another name and type. */
    public void setResult(Value result) {
        results = result.name();
        resultTypes.set(0, result.type());
    }

    /** Returns an attribute or property as it was printed, or "" for a unit attribute. */
    public Optional<String> attribute(String key) {
        return Optional.ofNullable(properties.getOrDefault(key, attributes.get(key)));
    }

    /** Returns whether the operation has this attribute or property. */
    public boolean has(String key) {
        return attribute(key).isPresent();
    }

    /** Returns an attribute that is an integer. */
    public long number(String key, long otherwise) {
        return attribute(key)
                .map(value -> Long.parseLong(new Lexer(value).nextItem(":")))
                .orElse(otherwise);
    }

    /** Returns the last word of an enum attribute, such as {@code xor} of {@code #gpu<shuffle_mode xor>}. */
    public String keyword(String key) {
        String word = "";
        for (var in = new Lexer(attribute(key).orElse("")); !in.atEnd(); in.next()) {
            word = in.nesting() == 0 ? in.token() : word;
        }
        return word;
    }

    /** Returns a string or a reference to a symbol, with no quotes and no {@code @}; or "". Escapes stay. */
    public String string(String key) {
        return unquote(attribute(key).orElse(""));
    }

    /** Returns an attribute that is a type. */
    public Type type(String key) {
        return new Type(attribute(key).orElseThrow());
    }

    /** Returns the elements of an array attribute, in a new list. */
    public List<String> array(String key) {
        var in = new Lexer(attribute(key).orElse("[]"));
        return in.nextList("[", "]", () -> in.nextItem(""));
    }

    /** Sets an attribute or property. */
    public void set(String key, String value) {
        (properties.containsKey(key) ? properties : attributes).put(key, value);
    }

    /** Sets an array attribute. */
    public void setArray(String key, List<String> elements) {
        set(key, elements.stream().collect(joining(", ", "[", "]")));
    }

    /** Removes an attribute or property. */
    public void remove(String key) {
        properties.remove(key);
        attributes.remove(key);
    }

    /** Sets the location, which is written as {@code loc(...)}. */
    public void setLocation(String location) {
        this.location = location;
    }

    /** Returns the symbol that the operation defines, or "". */
    public String symbol() {
        return string(SYMBOL);
    }

    /** Renames this symbol if it is one of these, and each reference to them in or under this operation. */
    public void renameSymbols(Map<String, String> names) {
        if (names.containsKey(symbol())) {
            set(SYMBOL, '"' + names.get(symbol()) + '"');
        }
        walk(operation -> {
            operation.properties.replaceAll((_, value) -> renameReferences(value, names));
            operation.attributes.replaceAll((_, value) -> renameReferences(value, names));
        });
    }

    /** Returns the blocks of the first region. A function that is only declared has none. */
    public List<Block> blocks() {
        return regions.isEmpty() ? List.of() : regions.getFirst();
    }

    /** Returns the operations of a module, which may be changed. */
    public List<Operation> members() {
        return blocks().isEmpty() ? new ArrayList<>() : blocks().getFirst().operations();
    }

    /** Returns this operation and all under it, in the order written. */
    public List<Operation> all() {
        List<Operation> all = new ArrayList<>();
        walk(all::add);
        return all;
    }

    /** Returns the operations of this name in or under this one. */
    public List<Operation> all(String name) {
        return all().stream().filter(operation -> operation.is(name)).toList();
    }

    /** Puts in the place of each operation under this one what the rule gives. Returns whether any list differed. */
    public boolean rewrite(Function<Operation, List<Operation>> rule) {
        boolean changed = false;
        for (List<Block> region : regions) {
            for (Block block : region) {
                List<Operation> before = List.copyOf(block.operations());
                List<Operation> after = new ArrayList<>();
                for (Operation operation : before) {
                    changed |= operation.rewrite(rule);
                    after.addAll(rule.apply(operation));
                }
                changed |= !after.equals(before);
                block.operations().clear();
                block.operations().addAll(after);
            }
        }
        return changed;
    }

    private void walk(Consumer<Operation> visitor) {
        visitor.accept(this);
        for (List<Block> region : regions) {
            for (Block block : region) {
                for (Operation operation : block.operations()) {
                    operation.walk(visitor);
                }
            }
        }
    }

    private static String renameReferences(String attribute, Map<String, String> names) {
        var renamed = new StringBuilder();
        int done = 0;
        for (var in = new Lexer(attribute); !in.atEnd(); in.next()) {
            String name = in.sees('@') ? names.get(unquote(in.token())) : null;
            if (name != null) {
                renamed.append(attribute, done, in.offset())
                        .append("@\"")
                        .append(name)
                        .append('"');
                done = in.offset() + in.token().length();
            }
        }
        return renamed.append(attribute, done, attribute.length()).toString();
    }

    static String unquote(String text) {
        String name = text.startsWith("@") ? text.substring(1) : text;
        return name.startsWith("\"") ? name.substring(1, name.length() - 1) : name;
    }
}
