package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.frontend.mlir.syntax.Value;
import java.util.List;

/** MLIR lowers a generic atomic on floats to a compare-and-swap of floats. LLVM's takes only integers. */
final class FloatExchanges {
    private static final Template UNPACK = new Template("""
            ${%}bits = llvm.extractvalue ${%}pair[0] : ${Pair}
            ${%}won = llvm.extractvalue ${%}pair[1] : ${Pair}
            ${%}seen = llvm.bitcast ${%}bits : ${Bits} to ${T}
            ${%}none = llvm.mlir.poison : ${Result}
            ${%}half = llvm.insertvalue ${%}seen, ${%}none[0] : ${Result}
            ${result} = llvm.insertvalue ${%}won, ${%}half[1] : ${Result}""");

    private FloatExchanges() {}

    static List<Operation> repair(Operation exchange) {
        if (!exchange.is("llvm.cmpxchg") || !exchange.operand(1).type().isFloat()) {
            return List.of(exchange);
        }
        Value result = exchange.result();
        Type real = exchange.operand(1).type();
        Type bits = Type.integer(real.bits());
        String fresh = "%kiln_" + result.name().substring(1) + "_";
        Value expected = exchange.operands().set(1, new Value(fresh + "expected", bits));
        Value wanted = exchange.operands().set(2, new Value(fresh + "wanted", bits));
        var pair = new Value(fresh + "pair", new Type("!llvm.struct<(" + bits + ", i1)>"));
        exchange.setResult(pair);
        return List.of(
                exchange.beside(fresh + "expected = llvm.bitcast " + expected + " : " + real + " to " + bits),
                exchange.beside(fresh + "wanted = llvm.bitcast " + wanted + " : " + real + " to " + bits),
                exchange,
                exchange.beside(UNPACK.with("%", fresh)
                        .with("result", result)
                        .with("Pair", pair.type())
                        .with("Result", result.type())
                        .with("Bits", bits)
                        .with("T", real)
                        .text()));
    }
}
