package dev.kiln.frontend.java.ir;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.FloatTest;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Operation;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BuilderTest {
    @Test
    void operandsOfTheWrongTypeAreRefusedWhereTheyAreWritten() {
        var ir = new Builder(new Label("entry"));
        Operand word = Constant.i32(1);
        Operand wide = Constant.i64(1);
        List<ThrowingCallable> mistakes = List.of(
                () -> ir.binary(Binary.ADD, word, wide),
                () -> ir.binary(Binary.FADD, word, word),
                () -> ir.compare(FloatTest.OLT, word, word),
                () -> ir.select(word, word, word),
                () -> ir.address(IrType.Scalar.I32, wide, word),
                () -> ir.call(Operation.BALLOT.basic(), word),
                () -> ir.phi(new Register(IrType.Scalar.I32, "merged"), List.of(wide), List.of(ir.label())));
        mistakes.forEach(mistake -> assertThatIllegalArgumentException().isThrownBy(mistake));
    }
}
