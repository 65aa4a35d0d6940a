package dev.kiln.examples.arrow;

import dev.kiln.target.ElementType;
import java.io.Serializable;

/** A number in a query. It is null if an operand is. A long that meets a double becomes one, and longs wrap. */
public sealed interface Value extends Serializable {
    /** Returns {@link ElementType#I64} or {@link ElementType#F64}. */
    ElementType type();

    /** A column of the batch. */
    record Column(String name, boolean holdsDoubles) implements Value {
        @Override
        public ElementType type() {
            return holdsDoubles ? ElementType.F64 : ElementType.I64;
        }
    }

    /** A long constant. */
    record Whole(long value) implements Value {
        @Override
        public ElementType type() {
            return ElementType.I64;
        }
    }

    /** A double constant. */
    record Real(double value) implements Value {
        @Override
        public ElementType type() {
            return ElementType.F64;
        }
    }

    /** An operation on two numbers. */
    record Arithmetic(Operator operator, Value left, Value right) implements Value {
        @Override
        public ElementType type() {
            return commonType(left, right);
        }
    }

    /** The operations. */
    enum Operator {
        ADD,
        SUB,
        MUL
    }

    static Value longColumn(String name) {
        return new Column(name, false);
    }

    static Value doubleColumn(String name) {
        return new Column(name, true);
    }

    static Value of(long constant) {
        return new Whole(constant);
    }

    static Value of(double constant) {
        return new Real(constant);
    }

    /** Returns the type in which two numbers are combined or compared. */
    static ElementType commonType(Value left, Value right) {
        return left.type().equals(ElementType.F64) ? ElementType.F64 : right.type();
    }

    default Value plus(Value other) {
        return new Arithmetic(Operator.ADD, this, other);
    }

    default Value minus(Value other) {
        return new Arithmetic(Operator.SUB, this, other);
    }

    default Value times(Value other) {
        return new Arithmetic(Operator.MUL, this, other);
    }

    default Condition lessThan(Value other) {
        return new Condition.Less(this, other);
    }

    default Condition greaterThan(Value other) {
        return other.lessThan(this);
    }

    default Condition equalTo(Value other) {
        return lessThan(other).or(greaterThan(other)).not();
    }

    default Condition isNull() {
        return new Condition.IsNull(this);
    }
}
