package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Document;
import dev.kiln.frontend.mlir.syntax.Document.Position;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.target.portable.IrAttributes;

/** Makes mlir-translate write where each instruction came from, so that an error in the IR has the user's line. */
public final class LineTable {
    /** Locations reach LLVM only inside a subprogram. Those of a file's own debug info are numbered from 0. */
    private static final Template SUBPROGRAM = new Template("""
            loc(fused<#llvm.di_subprogram<id = distinct[${id}]<>, name = "f", file = <"source" in "">,
              compileUnit = <id = distinct[${unit}]<>, sourceLanguage = DW_LANG_C, file = <"source" in "">,
                producer = "${producer}", isOptimized = false, emissionKind = None>,
              subprogramFlags = Definition, type = <>>>[${place}])""");

    private static final int FIRST_ID = 1_000_000_000;

    private LineTable() {}

    /** Gives each operation its plain place in the file. A module that has debug info of its own is left alone. */
    public static void add(Operation module, Document lowered, String file) {
        if (module.members().stream().anyMatch(member -> lowered.locationHas(member, "#llvm.di_subprogram"))) {
            return;
        }
        int id = FIRST_ID;
        for (Operation function : module.all("llvm.func")) {
            String place = place(function, lowered, file);
            function.all().forEach(operation -> operation.setLocation("loc(" + place(operation, lowered, file) + ")"));
            if (!function.blocks().isEmpty()) {
                function.setLocation(SUBPROGRAM
                        .with("id", ++id)
                        .with("unit", FIRST_ID)
                        .with("producer", IrAttributes.LINE_TABLE)
                        .with("place", place)
                        .text());
            }
        }
    }

    private static String place(Operation operation, Document lowered, String file) {
        Position position = lowered.position(operation, file).orElse(new Position(0, 0));
        return '"' + file + "\":" + position.line() + ":" + position.column();
    }
}
