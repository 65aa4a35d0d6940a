package dev.kiln.frontend.java.value;

import static dev.kiln.target.portable.IrType.Scalar.I16;
import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.I8;

import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.portable.IrType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a struct in the widest accesses that divide its size, as vectors of words that its scalars are shifted into. LLVM
 * would merge only neighbours of one size. Padding is stored as zeros. Every device is little-endian.
 */
final class WideAccess {
    private static final int WIDEST = 16;

    private final DataLayout layout;
    private final IrType.Scalar word;
    private final int wordBytes;
    private final int lanes;
    private final IrType access;

    private WideAccess(DataLayout layout, int width) {
        this.layout = layout;
        // No scalar spans two words, which back ends would load a second time.
        wordBytes = Math.max(layout.alignment(), Math.min(width, Integer.BYTES));
        word = integer(wordBytes);
        lanes = width / wordBytes;
        access = lanes == 1 ? word : new IrType.Vector(lanes, word);
    }

    /** Returns null if each scalar is as wide as an access can be. */
    static @Nullable WideAccess of(DataLayout layout) {
        int width = Math.min(Integer.lowestOneBit(layout.size()), WIDEST);
        for (ElementType scalar : layout.scalars()) {
            if (scalar.size() < width) {
                return new WideAccess(layout, width);
            }
        }
        return null;
    }

    /** Returns the scalars, each in its own width. A flag is a byte. */
    List<Operand> load(Builder ir, Operand address) {
        List<Operand> words = new ArrayList<>();
        for (int i = 0; i < layout.size() / wordBytes / lanes; i++) {
            Operand loaded = ir.load(access, ir.address(access, address, Constant.i64(i)));
            for (int lane = 0; lane < lanes; lane++) {
                words.add(lanes == 1 ? loaded : ir.extractLane(loaded, lane));
            }
        }
        List<Operand> scalars = new ArrayList<>();
        for (ElementType scalar : layout.scalars()) {
            int offset = layout.offset(scalars.size());
            Operand bits = words.get(offset / wordBytes);
            if (scalar.size() < wordBytes) {
                bits = ir.cast(Cast.TRUNC, shift(ir, Binary.LSHR, bits, offset % wordBytes), integer(scalar.size()));
            }
            scalars.add(scalar.isFloat() ? ir.cast(Cast.BITCAST, bits, IrType.Scalar.of(scalar)) : bits);
        }
        return scalars;
    }

    void store(Builder ir, Operand address, List<Operand> scalars) {
        Operand[] words = new Operand[layout.size() / wordBytes];
        Arrays.fill(words, new Constant(word, 0));
        for (int i = 0; i < scalars.size(); i++) {
            ElementType scalar = layout.scalars().get(i);
            int at = layout.offset(i) / wordBytes;
            Operand bits = scalars.get(i);
            if (scalar.isFloat()) {
                bits = ir.cast(Cast.BITCAST, bits, integer(scalar.size()));
            }
            if (scalar.size() < wordBytes) {
                Operand placed = shift(ir, Binary.SHL, ir.cast(Cast.ZEXT, bits, word), layout.offset(i) % wordBytes);
                words[at] = ir.binary(Binary.OR, words[at], placed);
            } else {
                words[at] = bits;
            }
        }
        for (int first = 0; first < words.length; first += lanes) {
            Operand stored = lanes == 1 ? words[first] : new Operand.Poison(access);
            for (int lane = 0; lanes > 1 && lane < lanes; lane++) {
                stored = ir.insertLane(stored, lane, words[first + lane]);
            }
            ir.store(stored, ir.address(access, address, Constant.i64(first / lanes)));
        }
    }

    private static IrType.Scalar integer(int bytes) {
        return bytes == 1 ? I8 : bytes == 2 ? I16 : bytes == 4 ? I32 : I64;
    }

    private static Operand shift(Builder ir, Binary direction, Operand bits, int bytes) {
        return bytes == 0 ? bits : ir.binary(direction, bits, new Constant((IrType.Scalar) bits.type(), bytes * 8L));
    }
}
