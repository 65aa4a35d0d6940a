package dev.kiln.frontend.java.intrinsic;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Effect;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rows by the class that declares their method, its name and its type. */
final class Table {
    final Map<MethodRef, Intrinsic> rows = new HashMap<>();

    void add(MethodRef method, Handler handler, Effect... effects) {
        if (rows.put(method, new Intrinsic(Set.of(effects), handler)) != null) {
            throw new IllegalStateException(method + " has two rows");
        }
    }

    /** Returns the handler of a method that is one of LLVM's intrinsics. */
    static Handler llvm(LlvmIntrinsic intrinsic) {
        return call -> apply(intrinsic, call);
    }

    static Scalar apply(LlvmIntrinsic intrinsic, CallSite call) {
        List<Operand> operands = new ArrayList<>();
        for (Value argument : call.arguments()) {
            operands.addAll(argument.parts());
        }
        return new Scalar(call.scalar(0).type(), intrinsic.call(call.ir(), operands));
    }
}
