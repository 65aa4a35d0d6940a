package dev.kiln.frontend.java.state;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers things from 0 as they are met, so that a block that is translated again gives them the same names. */
public final class Numbering {
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final BitSet older = new BitSet();

    /** Returns the number that a cell gets when a new one takes its own. */
    int older(int cell) {
        int number = of(List.of(cell));
        older.set(number);
        return number;
    }

    boolean isOlder(int cell) {
        return older.get(cell);
    }

    public int of(Object thing) {
        Integer known = numbers.putIfAbsent(thing, numbers.size());
        return known != null ? known : numbers.size() - 1;
    }
}
