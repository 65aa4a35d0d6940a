package dev.kiln.frontend.java.intrinsic;

import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Shuffles a record number by number. */
final class RecordShuffle implements Handler {
    private static final String UNFIT =
            "a kernel can shuffle only a record of one class, which holds primitives, boxes,"
                    + " enums and such records. Shuffle its numbers one by one";

    private final Operation operation;

    RecordShuffle(Operation operation) {
        this.operation = operation;
    }

    @Override
    public Value write(CallSite call) {
        Value record = withoutNulls(call, call.arguments().getFirst());
        if (record.isRefused()) {
            return record;
        }
        Type type = call.asNumbers(record.type());
        if (!type.is(Type.Kind.RECORD)) {
            call.refuse(UNFIT);
            return Placeholder.REFUSED;
        }
        List<Operand> parts = new ArrayList<>();
        for (Operand part : record.parts()) {
            for (Overload overload : operation.overloads()) {
                if (overload.result().equals(part.type())) {
                    parts.add(call.ir()
                            .callForResult(overload, part, call.scalar(1).operand()));
                }
            }
        }
        return Value.of(type, parts, Set.of());
    }

    private static Value withoutNulls(CallSite call, Value value) {
        Value object = call.contents(call.nonNull(value));
        if (!(object instanceof Aggregate record)) {
            return object;
        }
        List<Value> fields = new ArrayList<>();
        for (Value field : record.fields()) {
            fields.add(withoutNulls(call, field));
            if (fields.getLast().isRefused()) {
                return fields.getLast();
            }
        }
        return record.withChildren(fields);
    }
}
