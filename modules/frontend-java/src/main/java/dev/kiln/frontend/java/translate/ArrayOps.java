package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Arrays and views: their elements and lengths, and the local and shared arrays that a kernel creates. */
final class ArrayOps {
    private static final int MAX_LOCAL_BYTES = 32 << 10;
    private static final int MAX_LOCAL_ROWS = 64;
    private static final int MAX_SHARED_BYTES = 256 << 10;

    private final BlockTranslator code;
    private final Emitter out;

    ArrayOps(BlockTranslator code) {
        this.code = code;
        out = code.out;
    }

    void length() {
        Value array = code.pop();
        code.push(isArray(array) ? array.length() : code.standIn("I"));
    }

    void load(Opcode opcode) {
        Value index = code.pop(Type.INT);
        Value array = code.pop();
        char letter = opcode.name().charAt(0);
        if (isArray(array)) {
            code.push(get(array, index));
        } else {
            code.push(letter == 'A' ? Value.REFUSED : code.standIn(Primitive.ofOpcodeLetter(letter).descriptor));
        }
    }

    void store(Opcode opcode) {
        Value value = code.pop();
        Value index = code.pop(Type.INT);
        Value array = code.pop();
        if (array.is(Type.Kind.ARGUMENTS) && code.frame.peek().equals(array)) {
            code.frame.pop(false);
            code.push(Printing.append(array, value));
        } else if (opcode == Opcode.AASTORE) {
            storeObject(array, index, value);
        } else if (isArray(array)) {
            set(array, index, value);
        }
    }

    /** A row can be stored only by an initialiser, while no other reference could miss where the rows now are. */
    private void storeObject(Value array, Value index, Value value) {
        if (value.is(Type.Kind.REFUSED) || !isArray(array)) {
            return;
        }
        Type element = array.type.element();
        List<Value> slots = code.frame.slots;
        boolean initialising = slots.getLast().equals(array)
                && array.operand().startsWith("%array")
                && slots.indexOf(array) == slots.size() - 1;
        Value stored = code.resolve(value);
        if (!stored.type.equals(element) || (element.kind == Type.Kind.ARRAY && !initialising)) {
            code.refuse(Refusals.ARRAY_OF_OBJECTS);
            return;
        }
        if (initialising) {
            Set<Integer> origins = new HashSet<>(array.origins);
            origins.addAll(stored.origins);
            slots.set(slots.size() - 1, new Value(array.type, array.parts, origins));
        } else {
            noteWrite(array);
        }
        storeParts(stored, address(array, index));
    }

    private void storeParts(Value value, String address) {
        String struct = value.type.stored();
        String packed = "poison";
        for (int i = 0; i < value.parts.size(); i++) {
            packed = out.assign("insertvalue " + struct + " " + packed + ", " + value.typed(i) + ", " + i);
        }
        out.line("store " + struct + " " + packed + ", ptr " + address);
    }

    private boolean isArray(Value value) {
        if (!value.is(Type.Kind.ARRAY)) {
            code.refuseUnlessRefused(value, Refusals.ARRAY_OF_OBJECTS);
        }
        return value.is(Type.Kind.ARRAY);
    }

    Value get(Value array, Value index) {
        Type element = array.type.element();
        String loaded = out.assign("load " + element.stored() + ", ptr " + address(array, index));
        if (element.isPrimitive()) {
            return out.widen(element.scalar(), element.stored(), loaded);
        }
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < element.parts.size(); i++) {
            parts.add(out.assign("extractvalue " + element.stored() + " " + loaded + ", " + i));
        }
        return new Value(element, parts, element.kind == Type.Kind.ARRAY ? array.origins : Set.of());
    }

    void set(Value array, Value index, Value value) {
        Type element = array.type.element();
        noteWrite(array);
        String address = address(array, index);
        out.line("store " + out.narrow(element.scalar(), code.expect(value, element)) + ", ptr " + address);
    }

    void noteWrite(Value array) {
        if (array.origins.contains(Value.TABLE)) {
            code.refuse(Refusals.TABLE_WRITE);
        }
        code.method.function.writes.addAll(array.origins);
    }

    /** No GPU has atomic instructions for a thread's own stack. */
    void noteAtomicWrite(Value array) {
        noteWrite(array);
        code.method.function.atomics.addAll(array.origins);
        for (int origin : array.origins) {
            if (origin < Value.TABLE) {
                code.refuse(Refusals.LOCAL_ATOMIC);
            }
        }
    }

    /** Checks an index and returns the address of its element. */
    String address(Value array, Value index) {
        code.checks.index(index, array.length());
        return element(array.type.element(), array.operand(), out.toLong(index));
    }

    private String element(Type type, String base, String index) {
        return out.assign("getelementptr inbounds " + type.stored() + ", ptr " + base + ", i64 " + index);
    }

    void allocate(Op op) {
        List<Value> lengths = new ArrayList<>();
        for (int i = 0; i < op.operand; i++) {
            lengths.addFirst(code.pop(Type.INT));
        }
        Type element = code.program.types.of(op.descriptor.substring(op.operand));
        if (op.descriptor.equals("[Ljava/lang/Object;") && Printing.isCalledFrom(code.method.code)) {
            code.push(Printing.NO_ARGUMENTS);
        } else if (!element.isPrimitive()
                && (element.parts.isEmpty() || element.kind == Type.Kind.VIEW || !hasInitializer())) {
            code.refuse(op.descriptor.endsWith("/String;") ? Refusals.STRING : Refusals.ARRAY_OF_OBJECTS);
            code.push(Value.REFUSED);
        } else {
            code.push(local(element, lengths));
        }
    }

    /** Returns whether the array being created has its elements listed. Otherwise they would be null. */
    private boolean hasInitializer() {
        List<Op> ops = code.method.code.ops;
        return ops.get(code.index).operand == 1
                && ops.get(code.index + 1).opcode == Opcode.DUP
                && ops.get(code.index + 2).opcode == Opcode.ICONST_0;
    }

    /** Creates a zeroed array on the stack. Each {@code new} in the source has one piece of memory. */
    private Value local(Type element, List<Value> lengths) {
        int size = element.isPrimitive() ? element.scalar().size : Long.BYTES * element.parts.size();
        if (!fits("a local array", size, lengths, MAX_LOCAL_BYTES)) {
            return Value.REFUSED;
        }
        int origin = Value.localOrigin(code.index);
        List<Value> slots = code.frame.slots;
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).origins.contains(origin)) {
                slots.set(i, Value.unusable(Refusals.STALE_ARRAY));
            }
        }
        return rows(element, lengths, "%array" + code.index, Set.of(origin));
    }

    private Value rows(Type innermost, List<Value> lengths, String name, Set<Integer> origins) {
        int length = Integer.parseInt(lengths.getFirst().operand());
        Type element = innermost;
        for (int i = 1; i < lengths.size(); i++) {
            element = Type.array(element);
        }
        code.program.spend(100);
        code.method.prologue.add(name + " = alloca [" + length + " x " + element.stored() + "], align 8");
        if (lengths.size() == 1 && !element.isPrimitive()) {
            out.line("store [" + length + " x " + element.stored() + "] zeroinitializer, ptr " + name);
        } else if (element.isPrimitive()) {
            out.intrinsic(
                    "void",
                    "llvm.memset.p0.i32",
                    "ptr align 8 " + name,
                    "i8 0",
                    "i32 " + length * element.scalar().size,
                    "i1 false");
        } else {
            for (int i = 0; i < length; i++) {
                Value row = rows(innermost, lengths.subList(1, lengths.size()), name + "." + i, origins);
                storeParts(row, element(element, name, String.valueOf(i)));
            }
        }
        return new Value(Type.array(element), List.of(name, String.valueOf(length)), origins);
    }

    Value shared(Op call, Primitive element, Value length) {
        if (!fits("a shared array", element.size, List.of(length), MAX_SHARED_BYTES)) {
            return Value.REFUSED;
        }
        String global = code.method.unit.sharedArray(call, element, Integer.parseInt(length.operand()));
        String address = out.cast("addrspacecast", "ptr addrspace(3) " + global, "ptr");
        return Value.of(Type.array(Type.primitive(element)), List.of(address, length.operand()));
    }

    private boolean fits(String what, int elementSize, List<Value> lengths, int limit) {
        long count = 1;
        for (Value length : lengths) {
            Number known = length.integer();
            if (known == null) {
                code.refuse(Refusals.arrayLength(what));
                return false;
            }
            if (count > MAX_LOCAL_ROWS) {
                code.refuse("a local array can have at most " + MAX_LOCAL_ROWS + " rows. Use one dimension");
                return false;
            }
            count *= known.intValue();
            if (count < 0 || count * elementSize > limit) {
                code.refuse(Refusals.arraySize(what, limit));
                return false;
            }
        }
        return true;
    }
}
