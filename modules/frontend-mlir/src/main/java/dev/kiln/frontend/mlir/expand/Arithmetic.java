package dev.kiln.frontend.mlir.expand;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import java.util.Optional;

/** Operations of the math dialect that neither vendor's conversion knows. */
final class Arithmetic {
    /** Squares and multiplies. With a negative exponent only 1 and -1 give more than 0, and the loop suits both. */
    private static final Template POWER = new Template("""
            func.func private ${name}(%base: ${T}, %exponent: ${T}) -> ${T} {
              %zero = arith.constant 0 : ${T}
              %one = arith.constant 1 : ${T}
              %end:3 = scf.while (%p = %one, %b = %base, %e = %exponent) : (${T}, ${T}, ${T}) -> (${T}, ${T}, ${T}) {
                %more = arith.cmpi ne, %e, %zero : ${T}
                scf.condition(%more) %p, %b, %e : ${T}, ${T}, ${T}
              } do {
              ^bb0(%product: ${T}, %factor: ${T}, %bits: ${T}):
                %odd = arith.trunci %bits : ${T} to i1
                %by = arith.select %odd, %factor, %one : ${T}
                %next = arith.muli %product, %by : ${T}
                %square = arith.muli %factor, %factor : ${T}
                %rest = arith.shrui %bits, %one : ${T}
                scf.yield %next, %square, %rest : ${T}, ${T}, ${T}
              }
              %size = math.absi %base : ${T}
              %large = arith.cmpi ne, %size, %one : ${T}
              %negative = arith.cmpi slt, %exponent, %zero : ${T}
              %vanishes = arith.andi %large, %negative : i1
              %result = arith.select %vanishes, %zero, %end#0 : ${T}
              return %result : ${T}
            }""");

    private static final Template CLAMP = new Template("""
            func.func private ${name}(%value: ${T}, %least: ${T}, %most: ${T}) -> ${T} {
              %capped = arith.minimumf %value, %most : ${T}
              %result = arith.maximumf %capped, %least : ${T}
              return %result : ${T}
            }""");

    private Arithmetic() {}

    static Optional<Template> integerPower(Operation power) {
        Type type = power.result().type();
        return type.shape().isEmpty() && type.bits() > 1 ? Optional.of(POWER.with("T", type)) : Optional.empty();
    }

    static Template clamp(Operation clamp) {
        return CLAMP.with("T", clamp.result().type());
    }
}
