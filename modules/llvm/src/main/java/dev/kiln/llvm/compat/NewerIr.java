package dev.kiln.llvm.compat;

import dev.kiln.target.CompileException;
import java.util.Set;
import java.util.StringJoiner;

/** Makes the text that LLVM 21, 22 and 23 write readable by LLVM 20, with every line where it was. */
public final class NewerIr {
    /** Marks an {@code atomicrmw fmax} or {@code fmin} that was {@code fmaximum} or {@code fminimum}, and its module. */
    public static final String PROPAGATES_NAN = "kiln.propagates_nan";

    private static final Set<String> ORDERINGS = Set.of("monotonic", "acquire", "release", "acq_rel", "seq_cst");

    private final Tokens tokens;
    private final Edits edits;
    private final Intrinsics intrinsics;
    private final LaunchBounds bounds;
    private final NestingLimit chains;

    /** A literal's type is not always beside it, but it is always the floating-point type last named. */
    private String floatType = "double";

    private int declaration = -1;

    private NewerIr(Tokens tokens) {
        this.tokens = tokens;
        edits = new Edits(tokens);
        intrinsics = new Intrinsics(tokens, edits);
        bounds = new LaunchBounds(tokens, edits);
        chains = new NestingLimit(tokens);
    }

    /**
     * Translates a module. Text that needs nothing is returned as it is, and bad syntax is left for LLVM to report.
     *
     * @param name what messages call the module
     * @throws CompileException if the text is binary, is beyond the limits on size and nesting, or says something that
     *     LLVM 20 cannot
     */
    public static String translate(String text, String name) {
        return new NewerIr(new Tokens(text, name)).translate();
    }

    private String translate() {
        for (int token = 0; token < tokens.count(); token++) {
            switch (tokens.first(token)) {
                case ',', '(', ')', '[', ']', '{', '}', '<', '>', '%', 'i' -> {}
                case '=' -> chains.assignment(token);
                case '@' -> global(token);
                case '"' -> bounds.string(token);
                case '!' -> DebugInfo.node(tokens, edits, token);
                case '#' -> DebugInfo.debugRecord(tokens, edits, token);
                case '+', '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> literal(token);
                default -> keyword(token);
            }
        }
        chains.check();
        bounds.annotate();
        return edits.apply();
    }

    private void global(int token) {
        if (tokens.startsWith(token, "@llvm.") && tokens.opens(token + 1, '(')) {
            intrinsics.rewrite(token, declaration);
        }
        declaration = -1;
    }

    private void literal(int token) {
        FloatLiterals.rewrite(tokens, edits, token, floatType);
    }

    private void keyword(int token) {
        String word = tokens.text(token);
        switch (word) {
            case "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128" -> floatType = word;
            case "alias" -> chains.alias();
            case "declare" -> declaration = token;
            case "define" -> bounds.definition(token);
            case "datalayout" -> dataLayout(token + 2);
            case "ptrtoaddr" -> edits.replace(token, "ptrtoint");
            case "captures" -> Attributes.captures(tokens, edits, token);
            case "memory" -> Attributes.memory(tokens, edits, token);
            case "denormal_fpenv" -> Attributes.denormals(tokens, edits, token);
            case "dead_on_return", "nocreateundeforpoison" -> Attributes.hint(tokens, edits, token);
            case "fmaximumnum", "fminimumnum" -> edits.replace(token, word.replace("imumnum", ""));
            case "fmaximum", "fminimum" -> nanPropagatingAtomic(token, word);
            default -> {
                if (word.startsWith("f0x")) {
                    literal(token);
                } else if (word.charAt(0) == 'b' && Tokens.isCount(word.substring(1))) {
                    throw unsupported(token, "the byte type " + word, "Use i" + word.substring(1));
                }
            }
        }
    }

    /** Becomes the operation that ignores NaN, with a mark by which {@code Atomics} finds and corrects it. */
    private void nanPropagatingAtomic(int token, String operation) {
        int last = token;
        while (last < tokens.count() && !ORDERINGS.contains(tokens.text(last))) {
            last = tokens.last(last) + 1;
        }
        if (last >= tokens.count()) {
            throw tokens.error(token, "atomicrmw " + operation + " has no ordering. Add one, such as monotonic");
        }
        last += tokens.is(last + 1, ",") && tokens.is(last + 2, "align") && last + 3 < tokens.count() ? 3 : 0;
        edits.replace(token, operation.replace("imum", ""));
        edits.replace(last, tokens.text(last) + ", !" + PROPAGATES_NAN + " !{}");
        edits.append("!" + PROPAGATES_NAN + " = !{}");
    }

    /** The target's layout replaces this one later, but the parser must be able to read it. */
    private void dataLayout(int token) {
        if (tokens.first(token) != '"') {
            return;
        }
        String layout = tokens.unquoted(token);
        var known = new StringJoiner("-");
        for (String part : layout.split("-", -1)) {
            if (!part.startsWith("pu") && !part.startsWith("pe") && !part.contains("(") && !part.equals("ve")) {
                known.add(part);
            }
        }
        if (known.length() != layout.length() && layout.indexOf('\n') < 0) {
            edits.replace(token, "\"" + known + "\"");
        }
    }

    private CompileException unsupported(int token, String what, String remedy) {
        return tokens.error(token, what + " has no equivalent in LLVM 20, which Kiln compiles with. " + remedy);
    }
}
