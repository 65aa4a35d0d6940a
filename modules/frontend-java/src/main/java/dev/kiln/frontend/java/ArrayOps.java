package dev.kiln.frontend.java;

import java.lang.classfile.Opcode;
import java.util.ArrayList;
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
            code.refuseUnlessRefused(array, Refusals.ARRAY_OF_OBJECTS);
        } else if (isArray(array)) {
            set(array, index, value);
        }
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
        Primitive element = Primitive.of(op.descriptor.substring(op.operand));
        if (op.descriptor.equals("[Ljava/lang/Object;") && Printing.isCalledFrom(code.method.code)) {
            code.push(Printing.NO_ARGUMENTS);
        } else if (element == null) {
            code.refuse(op.descriptor.endsWith("/String;") ? Refusals.STRING : Refusals.ARRAY_OF_OBJECTS);
            code.push(Value.REFUSED);
        } else {
            code.push(local(element, lengths));
        }
    }

    /** Creates a zeroed array on the stack. Each {@code new} in the source has one piece of memory. */
    private Value local(Primitive element, List<Value> lengths) {
        if (!fits("a local array", element, lengths, MAX_LOCAL_BYTES)) {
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

    private Value rows(Primitive primitive, List<Value> lengths, String name, Set<Integer> origins) {
        int length = Integer.parseInt(lengths.getFirst().operand());
        Type element = Type.primitive(primitive);
        for (int i = 1; i < lengths.size(); i++) {
            element = Type.array(element);
        }
        code.program.spend(100);
        code.method.prologue.add(name + " = alloca [" + length + " x " + element.stored() + "], align 8");
        if (element.isPrimitive()) {
            out.intrinsic(
                    "void",
                    "llvm.memset.p0.i32",
                    "ptr align 8 " + name,
                    "i8 0",
                    "i32 " + length * primitive.size,
                    "i1 false");
        } else {
            for (int i = 0; i < length; i++) {
                Value row = rows(primitive, lengths.subList(1, lengths.size()), name + "." + i, origins);
                String pair =
                        out.assign("insertvalue {ptr, i32} {ptr poison, " + row.typed(1) + "}, " + row.typed() + ", 0");
                out.line("store {ptr, i32} " + pair + ", ptr " + element(element, name, String.valueOf(i)));
            }
        }
        return new Value(Type.array(element), List.of(name, String.valueOf(length)), origins);
    }

    Value shared(Op call, Primitive element, Value length) {
        if (!fits("a shared array", element, List.of(length), MAX_SHARED_BYTES)) {
            return Value.REFUSED;
        }
        String global = code.method.unit.sharedArray(call, element, Integer.parseInt(length.operand()));
        String address = out.cast("addrspacecast", "ptr addrspace(3) " + global, "ptr");
        return Value.of(Type.array(Type.primitive(element)), List.of(address, length.operand()));
    }

    private boolean fits(String what, Primitive element, List<Value> lengths, int limit) {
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
            if (count < 0 || count * element.size > limit) {
                code.refuse(Refusals.arraySize(what, limit));
                return false;
            }
        }
        return true;
    }
}
