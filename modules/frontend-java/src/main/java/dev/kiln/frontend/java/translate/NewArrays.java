package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.IntTest;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Instruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arrays that a kernel creates. Each {@code new} has its own memory in the function that it is inlined in. */
final class NewArrays {
    private static final int MAX_LOCAL_BYTES = 32 << 10;
    /** The most that can be replaced. Each may then be in the memory of any other, which is slow to follow. */
    static final int MAX_ROWS = 64;

    private static final int SHORT_LIST = 16;
    private static final int MAX_LISTED = 2048;

    private final BlockTranslator code;
    private final Builder ir;

    /** The elements of all the lists that the instruction has made. */
    private int listed;

    NewArrays(BlockTranslator code) {
        this.code = code;
        ir = code.ir;
    }

    void allocate(Instruction instruction) {
        List<Scalar> lengths = new ArrayList<>();
        for (int i = 0; i < Operands.dimensions(instruction); i++) {
            lengths.addFirst(code.pop(Type.INT));
        }
        code.push(local(Operands.newArrayType(instruction), lengths));
    }

    Value local(ClassDesc type, List<Scalar> lengths) {
        ClassDesc innermost = type;
        for (int i = 0; i < lengths.size(); i++) {
            innermost = innermost.componentType();
        }
        Type element = code.program.types.of(innermost);
        int size = isPlain(element) ? Storage.size(element) : 1;
        List<Integer> known = knownLengths(size, lengths);
        return known == null ? Placeholder.REFUSED : create(type, known);
    }

    private static boolean isPlain(Type element) {
        return element.isNumber() || (element.is(Type.Kind.RECORD) && !element.parts.isEmpty());
    }

    private Value create(ClassDesc type, List<Integer> lengths) {
        ClassDesc innermost = type;
        boolean dense = true;
        int count = 1;
        for (int i = 0; i < lengths.size(); i++) {
            count *= lengths.get(i);
            // Empty rows would all have one address.
            dense &= i == 0 || lengths.get(i) > 0;
            boolean manyRows = i + 1 < lengths.size() && lengths.get(i) > MAX_ROWS;
            dense &= manyRows || !code.method.unit.plan.listed().contains(innermost);
            innermost = innermost.componentType();
        }
        Type element = dense ? inMemory(innermost, count) : Type.NONE;
        if (!element.is(Type.Kind.NONE)) {
            return inMemory(element, lengths);
        }
        int length = lengths.getFirst();
        listed += length;
        if (listed > MAX_LISTED) {
            return code.refuse(Refusals.listSize(MAX_LISTED), type);
        }
        // The rows wait on the stack, where they count as in use.
        for (int i = 0; i < length; i++) {
            code.push(
                    lengths.size() == 1
                            ? Value.NULL
                            : create(type.componentType(), lengths.subList(1, lengths.size())));
        }
        Value list = code.objects.cell(Aggregate.list(type, List.of()));
        List<Value> elements = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            elements.addFirst(code.pop());
        }
        code.state.update((Token) list, Aggregate.list(type, elements));
        return list;
    }

    /** A short list is better than memory, as it knows each element's class. A long one is slow to compile. */
    private Type inMemory(ClassDesc element, int count) {
        Type type = code.program.types.of(element);
        if (isPlain(type)) {
            return type.isPrimitive() ? type : Type.choice(element, List.of(type));
        }
        Type choice = count > SHORT_LIST && element.isClassOrInterface()
                ? code.program.types.inLongArray(element)
                : Type.NONE;
        return choice.is(Type.Kind.NONE) || (long) count * Storage.size(choice) > MAX_LOCAL_BYTES ? Type.NONE : choice;
    }

    private ArrayValue inMemory(Type element, List<Integer> lengths) {
        int count = 1;
        List<Operand> counts = new ArrayList<>();
        for (int length : lengths) {
            count *= length;
            counts.add(Constant.i32(length));
        }
        code.program.spend(100);
        // Even an empty array has an address of its own.
        var whole = new IrType.Array(
                Math.max(count, 1), code.program.storage(element).form());
        int number = code.method.blocks.numbers.of(List.of(code.here.at(code.index), code.nextMade()));
        Operand address = unusedMemory(number, whole);
        LlvmIntrinsic.zeroBytes(ir, address, count * Storage.size(element));
        return ArrayValue.dense(element, address, counts, Set.of(Origin.local(number)));
    }

    /** Where arrays from earlier rounds of a loop are still in use, there is one piece of memory more than of them. */
    private Operand unusedMemory(int number, IrType.Array type) {
        code.state.forgetDead(code.here.code, code.index);
        Set<Operand> addresses = new LinkedHashSet<>();
        for (ArrayValue earlier : code.state.arraysIn(Origin.local(number))) {
            addresses.add(earlier.address());
        }
        if (addresses.isEmpty()) {
            code.state.renew(Origin.local(number));
        }
        List<Operand> used = new ArrayList<>();
        for (Operand address : addresses) {
            used.add(ir.freeze(address));
        }
        code.program.spend(100L * used.size() * used.size());
        Operand chosen = code.method.writer.stackSlot("array" + number, type, code.place());
        for (int i = 0; i < used.size(); i++) {
            Operand start = code.method.writer.stackSlot("array" + number + "." + i, type, code.place());
            Operand end = ir.address(type, start, Constant.i64(1));
            List<Operand> within = new ArrayList<>();
            for (Operand address : used) {
                Operand below = code.arithmetic.not(ir.compare(IntTest.UGE, address, end));
                within.add(code.arithmetic.both(ir.compare(IntTest.UGE, address, start), below));
            }
            chosen = ir.select(code.arithmetic.any(within), chosen, start);
        }
        return chosen;
    }

    /** Returns the lengths, or null after refusing them. */
    private @Nullable List<Integer> knownLengths(int size, List<Scalar> lengths) {
        List<Integer> all = new ArrayList<>();
        long count = 1;
        for (Scalar length : lengths) {
            Number known = length.integer();
            if (known == null) {
                code.method.unit.refuseForWantOfConstant(
                        code.place(),
                        code.here.call,
                        code.here.method.name.equals("copyOfRange") ? Refusals.RANGE_LENGTH : Refusals.ARRAY_LENGTH);
                code.method.unit.unrollOneOf(code.here.loopsAround(code.index));
                return null;
            }
            count *= known.intValue();
            if (known.intValue() < 0 || count * size > MAX_LOCAL_BYTES) {
                code.refuse(Refusals.arraySize(MAX_LOCAL_BYTES));
                return null;
            }
            all.add(known.intValue());
        }
        return all;
    }
}
