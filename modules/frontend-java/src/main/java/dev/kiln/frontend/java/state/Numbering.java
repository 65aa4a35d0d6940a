package dev.kiln.frontend.java.state;

import java.util.HashMap;
import java.util.Map;

/** Numbers things from 0 as they are met, so that a block that is translated again gives them the same names. */
public final class Numbering {
    private final Map<Object, Integer> numbers = new HashMap<>();

    public int of(Object thing) {
        Integer known = numbers.putIfAbsent(thing, numbers.size());
        return known != null ? known : numbers.size() - 1;
    }
}
