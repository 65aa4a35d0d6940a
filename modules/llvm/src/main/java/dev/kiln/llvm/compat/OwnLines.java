package dev.kiln.llvm.compat;

import dev.kiln.target.internal.SourcePath;
import dev.kiln.target.portable.IrType;
import java.util.Set;

/** Gives IR that has no debug info the lines of its own text. LLVM's parser keeps none, so they are written into it. */
public final class OwnLines {
    /** What an instruction may begin with, if it has no named result. */
    private static final Set<String> OPCODES = Set.of(
            "ret",
            "br",
            "switch",
            "indirectbr",
            "unreachable",
            "store",
            "fence",
            "atomicrmw",
            "cmpxchg",
            "load",
            "call",
            "tail",
            "musttail",
            "notail");

    /** What comes before an opcode that is not the start of its instruction. */
    private static final Set<String> PREFIXES = Set.of("=", "tail", "musttail", "notail");

    private final Tokens tokens;
    private final Edits edits;
    private final String file;
    private final int unit;
    private int nodes;
    private int line = 1;
    private int counted;

    private OwnLines(Tokens tokens, SourcePath source) {
        this.tokens = tokens;
        edits = new Edits(tokens);
        file = "!DIFile(filename: " + IrType.quote(source.file()) + ", directory: " + IrType.quote(source.folder())
                + ")";
        for (int token = 0; token < tokens.count(); token++) {
            if (tokens.first(token) == '!' && Tokens.isCount(tokens.text(token).substring(1))) {
                nodes = Math.max(nodes, Integer.parseInt(tokens.text(token).substring(1)) + 1);
            }
        }
        unit = nodes++;
    }

    /** Returns a valid module's text with line information. The flag of its version is left to the caller. */
    public static String add(String text, SourcePath source) {
        return new OwnLines(new Tokens(text, source.file()), source).add();
    }

    private String add() {
        edits.append("!llvm.dbg.cu = !{!" + unit + "}");
        edits.append("!" + unit + " = distinct !DICompileUnit(language: DW_LANG_C, file: " + file
                + ", isOptimized: true, emissionKind: LineTablesOnly, nameTableKind: None)");
        for (int token = 0; token < tokens.count(); token = tokens.last(token) + 1) {
            if (tokens.is(token, "define")) {
                function(token);
            }
        }
        return edits.apply();
    }

    private void function(int define) {
        int name = define;
        while (name < tokens.count() && tokens.first(name) != '@') {
            name = tokens.last(name) + 1;
        }
        // A brace before the body opens an attachment's node, if it follows a '!'.
        int body = name;
        while (body < tokens.count() && (!tokens.opens(body, '{') || tokens.is(body - 1, "!"))) {
            body = tokens.last(body) + 1;
        }
        String symbol = tokens.text(name).substring(1);
        int scope = nodes++;
        edits.append("!" + scope + " = distinct !DISubprogram(name: "
                + (symbol.startsWith("\"") ? symbol : '"' + symbol + '"')
                + ", file: " + file + ", line: " + lineOf(define) + ", type: !DISubroutineType(types: !{}),"
                + " spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !" + unit + ")");
        edits.insertBefore(body, " !dbg !" + scope + " ");
        int end = tokens.last(body);
        String location = "";
        for (int token = body + 1; token <= end; token = tokens.last(token) + 1) {
            boolean starts = startsInstruction(token);
            if (starts || token == end || isLabel(token) || tokens.is(token, "uselistorder")) {
                edits.insertBefore(token, location);
                location = starts ? ", !dbg !DILocation(line: " + lineOf(token) + ", scope: !" + scope + ") " : "";
            }
        }
    }

    private boolean startsInstruction(int token) {
        return (tokens.first(token) == '%' && tokens.is(token + 1, "="))
                || (OPCODES.contains(tokens.text(token)) && !PREFIXES.contains(tokens.text(token - 1)));
    }

    private boolean isLabel(int token) {
        return tokens.first(token) == '"'
                ? tokens.is(token + 1, ":")
                : tokens.text(token).endsWith(":");
    }

    /** Tokens are asked for in their order. */
    private int lineOf(int token) {
        for (; counted < tokens.start(token); counted++) {
            line += tokens.source().charAt(counted) == '\n' ? 1 : 0;
        }
        return line;
    }
}
