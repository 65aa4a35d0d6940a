package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.ControlFlow;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.specialize.Call;
import java.lang.constant.ClassDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method as it runs within a function: the function's own, or one that is inlined at a call. */
public final class Activation {
    /**
     * How an inlined method gets back to its caller.
     *
     * @param index the calling instruction
     * @param suspended how many slots the callers of the caller have
     * @param results the type that the method returns, and then those of the lambdas that it was called through
     */
    public record Return(Activation caller, int index, int suspended, List<ClassDesc> results) {}

    public final Call call;
    public final MethodInfo method;
    public final Code code;
    public final ControlFlow flow;
    public final @Nullable Return back;
    private final Position start;

    public Activation(Call call, Position start, @Nullable Return back) {
        this.call = call;
        this.start = start;
        this.back = back;
        method = call.key().method;
        code = method.code();
        flow = code.flow();
    }

    public Position at(int index) {
        return start.then(index);
    }

    public Place place(int index) {
        return new Place(method, code.line(index), call.place());
    }
}
