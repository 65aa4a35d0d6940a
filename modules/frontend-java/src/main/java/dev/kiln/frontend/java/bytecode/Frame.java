package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The local variables, then the operand stack, in one list. As on the JVM, a wide value takes two slots. */
public final class Frame<T> {
    public final List<T> slots;
    private final int locals;
    private final T filler;

    public Frame(int locals, T filler) {
        this(new ArrayList<>(Collections.nCopies(locals, filler)), locals, filler);
    }

    private Frame(List<T> slots, int locals, T filler) {
        this.slots = slots;
        this.locals = locals;
        this.filler = filler;
    }

    public Frame<T> copy() {
        return new Frame<>(new ArrayList<>(slots), locals, filler);
    }

    public Frame<T> withSlots(List<T> others) {
        return new Frame<>(new ArrayList<>(others), locals, filler);
    }

    public T local(int slot) {
        return slots.get(Objects.checkIndex(slot, locals));
    }

    public void setLocal(int slot, T value) {
        slots.set(Objects.checkIndex(slot, locals), value);
    }

    public void push(T value, boolean wide) {
        if (wide) {
            slots.add(filler);
        }
        slots.add(value);
    }

    public T peek() {
        return slots.get(below(1));
    }

    public T pop(boolean wide) {
        int size = below(wide ? 2 : 1);
        T value = slots.removeLast();
        if (wide) {
            slots.remove(size);
        }
        return value;
    }

    /** Runs one of the instructions that only move slots. */
    public void shuffle(Opcode opcode) {
        switch (opcode) {
            case POP -> top(1).clear();
            case POP2 -> top(2).clear();
            case DUP -> duplicate(1, 1);
            case DUP_X1 -> duplicate(1, 2);
            case DUP_X2 -> duplicate(1, 3);
            case DUP2 -> duplicate(2, 2);
            case DUP2_X1 -> duplicate(2, 3);
            case DUP2_X2 -> duplicate(2, 4);
            default -> Collections.reverse(top(2));
        }
    }

    private void duplicate(int count, int depth) {
        List<T> copies = List.copyOf(top(count));
        top(depth).addAll(0, copies);
    }

    private List<T> top(int count) {
        return slots.subList(below(count), slots.size());
    }

    private int below(int count) {
        if (slots.size() - count < locals) {
            throw new IllegalArgumentException("its operand stack underflows");
        }
        return slots.size() - count;
    }
}
