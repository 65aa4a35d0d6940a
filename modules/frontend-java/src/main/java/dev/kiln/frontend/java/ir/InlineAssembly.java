package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;

/**
 * Instructions in a target's own language, with LLVM's constraints for their operands.
 *
 * @param touchesMemory whether they may do anything but compute their result from their operands
 */
public record InlineAssembly(String text, String constraints, boolean touchesMemory, boolean convergent) {
    /** Back ends refuse an operand of fewer than 16 bits, or crash on it. */
    static IrType inRegister(IrType type) {
        return (type == IrType.Scalar.I1 || type == IrType.Scalar.I8) ? IrType.Scalar.I32 : type;
    }

    /** Returns the text of a module that defines a function as these instructions. */
    public String asModule(Callee function) {
        var printer = new Printer(null);
        printer.define(function, this);
        return printer.finish();
    }
}
