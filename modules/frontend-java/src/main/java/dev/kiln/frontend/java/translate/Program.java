package dev.kiln.frontend.java.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.statics.TableWrites;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The IR module of one compile, what its kernels have in common, and the errors found so far. */
public final class Program {
    private static final int MAX_IR_CHARS = 128 << 20;
    private static final long MAX_STEPS = 100_000_000;

    final Classes classes;
    final Types types;
    final Constants constants;
    final TableWrites tableWrites;
    final boolean checks;

    /** The kernels that are known to have loops which may wait for another thread. */
    final Map<MethodInfo, Waiting> waiting;

    private final StringBuilder text = new StringBuilder();
    private final Set<String> declarations = new LinkedHashSet<>();
    private final Map<String, String> globalsByDefinition = new HashMap<>();
    private final Map<String, String> literalsByGlobal = new HashMap<>();
    private final Set<String> symbols = new HashSet<>();
    private final Map<String, Diagnostic> errors = new LinkedHashMap<>();
    private int names;
    private long steps;

    private Program(Classes classes, boolean checks, Map<MethodInfo, Waiting> waiting) {
        this.classes = classes;
        this.waiting = waiting;
        this.checks = checks;
        types = new Types(classes);
        constants = new Constants(this);
        tableWrites = new TableWrites(classes);
    }

    /** Returns the IR of some kernels. Those that turn out to cooperate and to have loops need a second pass. */
    public static String translate(Classes classes, List<MethodInfo> kernels, boolean checks) {
        Map<MethodInfo, Waiting> waiting = new HashMap<>();
        String ir = new Program(classes, checks, waiting).write(kernels);
        return waiting.isEmpty() ? ir : new Program(classes, checks, waiting).write(kernels);
    }

    void append(CharSequence definition) {
        if (text.append(definition).append('\n').length() > MAX_IR_CHARS) {
            throw tooLarge();
        }
    }

    /** Counts work, so that no class file can keep the translation busy for long. */
    void spend(int work) {
        steps += work;
        if (steps > MAX_STEPS) {
            throw tooLarge();
        }
    }

    private static CompileException tooLarge() {
        return new CompileException("the Java kernels are too large to translate. Compile fewer at a time, split"
                + " long methods, and pass large tables as array parameters");
    }

    /** Adds a declaration or a definition, unless the module has it. */
    void declare(String declaration) {
        declarations.add(declaration);
    }

    /** Returns a call that does nothing, and tells the LLVM targets something of the code around it. */
    String hint(String name) {
        declare("define internal void @kiln.hint." + name + "() nounwind {\n  ret void\n}");
        return "call void @kiln.hint." + name + "()";
    }

    /** Returns the name of a constant global with this type and value. */
    String constant(String typeAndValue) {
        String name = globalsByDefinition.get(typeAndValue);
        if (name == null) {
            name = privateName("constant");
            globalsByDefinition.put(typeAndValue, name);
            append(name + " = private unnamed_addr constant " + typeAndValue + ", align 8");
        }
        return name;
    }

    /** Returns the name of a new constant global. Equal tables stay apart, since {@code ==} can tell them apart. */
    String table(String typeAndValue) {
        String name = privateName("table");
        append(name + " = private constant " + typeAndValue + ", align 8");
        return name;
    }

    Value text(String literal) {
        String name = constant("[" + (literal.getBytes(UTF_8).length + 1) + " x i8] c" + quote(literal + '\0'));
        literalsByGlobal.put(name, literal);
        return Value.of(Type.TEXT, name);
    }

    /** Returns the string that a value is known to be. */
    @Nullable
    String literal(Value value) {
        return value.is(Type.Kind.TEXT) ? literalsByGlobal.get(value.operand()) : null;
    }

    String privateName(String hint) {
        return "@java" + names++ + "_" + identifier(hint);
    }

    String kernelSymbol(MethodInfo kernel) {
        String base = identifier(kernel.toString());
        String symbol = base;
        while (!symbols.add(symbol)) {
            symbol = base + "_" + symbols.size() + "_" + names++;
        }
        return "@" + symbol;
    }

    private static String identifier(String name) {
        var identifier = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean plain = c < 128 && (Character.isLetter(c) || (i > 0 && Character.isDigit(c)));
            identifier.append(plain ? c : '_');
        }
        return identifier.toString();
    }

    static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            if (b < ' ' || b > '~' || b == '"' || b == '\\') {
                quoted.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(b));
            } else {
                quoted.append((char) b);
            }
        }
        return quoted.append('"').toString();
    }

    /** Reports a problem once for its line, with the first chain of calls that led there. */
    void report(Place place, String problem) {
        Place own = place.inUsersCode();
        String message = own.method().equals(place.method()) ? problem : Refusals.unavailable(place.libraryEntry());
        errors.putIfAbsent(
                own + message,
                Diagnostic.error(message + own.chain()).at(own.method().owner.sourceFile, own.line(), 0));
    }

    private String write(List<MethodInfo> kernels) {
        for (MethodInfo kernel : kernels) {
            KernelEntry.write(this, kernel);
        }
        if (!errors.isEmpty()) {
            List<Diagnostic> sorted = new ArrayList<>(errors.values());
            sorted.sort(Comparator.comparing((Diagnostic error) -> error.file().orElse(""))
                    .thenComparingInt(Diagnostic::line));
            throw new CompileException(sorted);
        }
        return text.append(String.join("\n", declarations)).append('\n').toString();
    }
}
