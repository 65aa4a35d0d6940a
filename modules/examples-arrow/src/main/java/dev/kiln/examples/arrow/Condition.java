package dev.kiln.examples.arrow;

import java.io.Serializable;

/** A {@code WHERE} clause. As in SQL it is true, false or unknown, and a row passes only if it is true. */
public sealed interface Condition extends Serializable {
    /** Unknown if either side is null. As in Spark and PostgreSQL, NaN is above every other number. */
    record Less(Value left, Value right) implements Condition {}

    /** Never unknown. */
    record IsNull(Value value) implements Condition {}

    /** False if either side is, even if the other is unknown. */
    record And(Condition left, Condition right) implements Condition {}

    /** Unknown if its operand is. */
    record Not(Condition operand) implements Condition {}

    default Condition and(Condition other) {
        return new And(this, other);
    }

    default Condition or(Condition other) {
        return not().and(other.not()).not();
    }

    default Condition not() {
        return new Not(this);
    }
}
