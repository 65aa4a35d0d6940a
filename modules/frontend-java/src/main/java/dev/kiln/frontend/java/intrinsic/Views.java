package dev.kiln.frontend.java.intrinsic;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import java.lang.constant.ClassDesc;

/** The methods of the flat views. Those of two and three dimensions are written in Java, with these. */
enum Views implements Handler {
    LENGTH,
    GET,
    SET,
    SLICE,
    CHECK_INDEX;

    private static final ClassDesc VIEW = Library.gpu("View");

    static void addTo(Table table) {
        for (var view : Types.VIEWS.entrySet()) {
            add(table, view.getKey(), view.getValue().upperBound());
        }
        add(table, Types.RECORD_VIEW, Library.RECORD);
        table.add(MethodRef.of(VIEW, "checkIndex", CD_long, CD_long, CD_long), CHECK_INDEX);
    }

    private static void add(Table table, ClassDesc view, ClassDesc element) {
        table.add(MethodRef.of(view, "length", CD_long), LENGTH);
        table.add(MethodRef.of(view, "get", element, CD_long), GET);
        table.add(MethodRef.of(view, "set", CD_void, CD_long, element), SET);
        table.add(MethodRef.of(view, "slice", VIEW, CD_long, CD_long), SLICE);
    }

    @Override
    public Value write(CallSite call) {
        return switch (this) {
            case LENGTH -> call.array(0).length();
            case GET -> call.get(call.array(0), call.scalar(1));
            case SET -> {
                call.set(call.array(0), call.scalar(1), call.arguments().get(2));
                yield Placeholder.UNSET;
            }
            case SLICE -> {
                ArrayValue view = call.array(0);
                Storage storage = Storage.inArray(view.type().element());
                Operand start = call.ir()
                        .address(storage.form(), view.address(), call.scalar(1).operand());
                yield new ArrayValue(view.type(), start, call.scalar(2).operand(), view.origins());
            }
            case CHECK_INDEX -> {
                call.checkIndex(call.scalar(0), call.scalar(1));
                yield call.scalar(0);
            }
        };
    }
}
