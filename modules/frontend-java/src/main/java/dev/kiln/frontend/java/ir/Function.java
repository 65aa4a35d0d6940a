package dev.kiln.frontend.java.ir;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.target.portable.IrType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function's definition. It is internal to its module unless it is a kernel, and it never throws. */
public final class Function {
    /** LLVM's attributes of functions, named as it spells them. */
    public enum Attribute {
        ALWAYSINLINE,
        COLD,
        MINSIZE,
        NOINLINE,
        OPTSIZE,
        CONVERGENT
    }

    /** What a caller promises of an argument, or the function of its use. */
    public enum Promise {
        NONE,
        /** The function does not write through this pointer. */
        READ_ONLY,
        /** The {@code i64} is from 0 to the largest {@code int}. */
        INT_LENGTH,
        /** The {@code i64} is not negative. */
        LONG_LENGTH,
        /** The pointer is to a tensor map, which is passed by value. */
        TENSOR_MAP
    }

    public final Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);

    /** By the keys of {@link dev.kiln.target.portable.IrAttributes}. A mark has an empty value. */
    public final Map<String, String> stringAttributes = new LinkedHashMap<>();

    /** Where its method starts. A function that no source has takes the line of each call that inlines it. */
    public @Nullable Place start;

    public final String name;
    public final IrType result;
    public final List<BasicBlock> blocks;
    public final List<Register> parameters = new ArrayList<>();
    final List<Promise> promises = new ArrayList<>();

    /** The addresses that are added for its needs after the parameters, here and in each call. */
    public final List<Register> needed = new ArrayList<>();

    public Function(String name, IrType result, Builder body) {
        this.name = name;
        this.result = result;
        blocks = body.blocks();
    }

    public void addParameter(Register parameter, Promise promise) {
        parameters.add(parameter);
        promises.add(promise);
    }

    public Callee callee() {
        return new Callee(name, result, Builder.typesOf(parameters), false, null);
    }
}
