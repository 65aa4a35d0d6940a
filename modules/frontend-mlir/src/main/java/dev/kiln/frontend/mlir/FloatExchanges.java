package dev.kiln.frontend.mlir;

import java.util.regex.Pattern;

/** Repairs the compare-and-swap that MLIR lowers a generic atomic on floats to. LLVM's takes only integers. */
final class FloatExchanges {
    private static final Pattern EXCHANGE = Pattern.compile(
            "%(\\d++) = llvm\\.cmpxchg (%\\w++), (%\\w++), (%\\w++) ([\\w ]++): (!llvm\\.ptr(?:<\\d++>)?), (b?f(16|32|64))\\b");

    private static final String REPAIRED = """
            %kiln$1.old = llvm.bitcast $3 : $7 to i$8
            %kiln$1.new = llvm.bitcast $4 : $7 to i$8
            %kiln$1.pair = llvm.cmpxchg $2, %kiln$1.old, %kiln$1.new $5: $6, i$8
            %kiln$1.bits = llvm.extractvalue %kiln$1.pair[0] : !llvm.struct<(i$8, i1)>
            %kiln$1.won = llvm.extractvalue %kiln$1.pair[1] : !llvm.struct<(i$8, i1)>
            %kiln$1.seen = llvm.bitcast %kiln$1.bits : i$8 to $7
            %kiln$1.none = llvm.mlir.poison : !llvm.struct<($7, i1)>
            %kiln$1.half = llvm.insertvalue %kiln$1.seen, %kiln$1.none[0] : !llvm.struct<($7, i1)>
            %$1 = llvm.insertvalue %kiln$1.won, %kiln$1.half[1] : !llvm.struct<($7, i1)>""";

    private FloatExchanges() {}

    static String repair(String lowered) {
        return EXCHANGE.matcher(lowered).replaceAll(REPAIRED);
    }
}
