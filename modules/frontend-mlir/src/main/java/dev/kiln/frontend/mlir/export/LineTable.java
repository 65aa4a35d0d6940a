package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Document;
import dev.kiln.frontend.mlir.syntax.Document.Position;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.target.internal.SourcePath;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import org.jspecify.annotations.Nullable;

/** Makes mlir-translate write where each instruction came from, for errors in the IR and for line information. */
public final class LineTable {
    /** Locations reach LLVM only inside a subprogram. Those of a file's own debug info are numbered from 0. */
    private static final Template SUBPROGRAM = new Template("""
            loc(fused<#llvm.di_subprogram<id = distinct[${id}]<>, name = ${name}, file = ${file},
              compileUnit = <id = distinct[${unit}]<>, sourceLanguage = DW_LANG_C, file = ${file},
                producer = "${producer}", isOptimized = false, emissionKind = ${kind}>, line = ${line},
              subprogramFlags = Definition, type = <>>>[${place}])""");

    private static final int FIRST_ID = 1_000_000_000;

    private LineTable() {}

    /**
     * Gives each operation its plain place in the file. A module that has debug info of its own is left alone.
     *
     * @param source where the user's file is, if the table is to reach the code, and else null
     */
    public static void add(Operation module, Document lowered, String file, @Nullable SourcePath source) {
        if (module.members().stream().anyMatch(member -> lowered.locationHas(member, "#llvm.di_subprogram"))) {
            return;
        }
        String path = source == null
                ? "<\"source\" in \"\">"
                : "<" + IrType.quote(source.file()) + " in " + IrType.quote(source.folder()) + ">";
        int id = FIRST_ID;
        for (Operation function : module.all("llvm.func")) {
            String place = place(function, lowered, file);
            int line = lowered.position(function, file).map(Position::line).orElse(0);
            function.all().forEach(operation -> operation.setLocation("loc(" + place(operation, lowered, file) + ")"));
            if (!function.blocks().isEmpty()) {
                function.setLocation(SUBPROGRAM
                        .with("id", ++id)
                        .with("unit", FIRST_ID)
                        .with("producer", IrAttributes.LINE_TABLE)
                        .with("place", place)
                        .with("kind", source == null ? "None" : "LineTablesOnly")
                        .with("line", source == null ? 0 : line)
                        .with("name", source == null ? "\"f\"" : '"' + function.symbol() + '"')
                        .with("file", path)
                        .text());
            }
        }
    }

    private static String place(Operation operation, Document lowered, String file) {
        Position position = lowered.position(operation, file).orElse(new Position(0, 0));
        return '"' + file + "\":" + position.line() + ":" + position.column();
    }
}
