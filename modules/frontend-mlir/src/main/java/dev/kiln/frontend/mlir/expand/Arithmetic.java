package dev.kiln.frontend.mlir.expand;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import java.util.Optional;

/** Operations of the math and complex dialects that a vendor's conversion does not know. */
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

    /** A float is infinite if it is neither finite nor a NaN. */
    private static final Template IS_INFINITE = new Template("""
            func.func private ${name}(%value: ${T}) -> ${Truth} {
              %finite = math.isfinite %value : ${T}
              %ordered = arith.cmpf ord, %value, %value : ${T}
              %result = arith.xori %finite, %ordered : ${Truth}
              return %result : ${Truth}
            }""");

    private static final Template COMPLEX_TO_BITS = new Template("""
            func.func private ${name}(%value: complex<${T}>) -> ${Bits} {
              %re = complex.re %value : complex<${T}>
              %im = complex.im %value : complex<${T}>
              %parts = vector.from_elements %re, %im : vector<2x${T}>
              %result = llvm.bitcast %parts : vector<2x${T}> to ${Bits}
              return %result : ${Bits}
            }""");

    private static final Template BITS_TO_COMPLEX = new Template("""
            func.func private ${name}(%value: ${Bits}) -> complex<${T}> {
              %parts = llvm.bitcast %value : ${Bits} to vector<2x${T}>
              %re = vector.extract %parts[0] : ${T} from vector<2x${T}>
              %im = vector.extract %parts[1] : ${T} from vector<2x${T}>
              %result = complex.create %re, %im : complex<${T}>
              return %result : complex<${T}>
            }""");

    private Arithmetic() {}

    static Template isInfinite(Operation test) {
        return IS_INFINITE
                .with("T", test.operand(0).type())
                .with("Truth", test.result().type());
    }

    static Optional<Template> complexBits(Operation cast) {
        boolean toBits = cast.operand(0).type().name().equals("complex");
        Type complex = toBits ? cast.operand(0).type() : cast.result().type();
        Type bits = toBits ? cast.result().type() : cast.operand(0).type();
        // A cast to the same type folds away.
        return bits.equals(complex)
                ? Optional.empty()
                : Optional.of((toBits ? COMPLEX_TO_BITS : BITS_TO_COMPLEX)
                        .with("T", complex.parameters().getFirst())
                        .with("Bits", bits));
    }

    static Optional<Template> integerPower(Operation power) {
        Type type = power.result().type();
        return type.shape().isEmpty() && type.bits() > 1 ? Optional.of(POWER.with("T", type)) : Optional.empty();
    }

    static Template clamp(Operation clamp) {
        return CLAMP.with("T", clamp.result().type());
    }
}
