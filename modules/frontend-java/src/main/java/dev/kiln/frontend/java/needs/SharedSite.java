package dev.kiln.frontend.java.needs;

import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.target.portable.IrType;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call in the source that asks for a shared array. It stands for one array for each length, however often it runs. */
public final class SharedSite {
    static final int MAX_BYTES = 256 << 10;
    static final int MAX_ARRAYS = 1024;

    static final String UNKNOWN_LENGTH = "a kernel cannot allocate a shared array whose length the launch cannot"
            + " work out. Compute it with integers and no loop, from constants, scalar parameters, array lengths and block sizes";

    static final String BAD_LENGTH = "a kernel cannot allocate a shared array of this length: it may take from 0 to "
            + MAX_BYTES + " bytes. Pass a larger array as a parameter";

    static final String TOO_MANY = "a kernel cannot have more than " + MAX_ARRAYS
            + " shared arrays, and each length of this call is one. Create the array in the caller and pass it in";

    public final Origin origin;

    /** Null unless its arrays of all lengths are one piece of memory. Then it is the error for asking while one is in use. */
    public final @Nullable String conflict;

    /** Its file and line. */
    final String position;

    final Consumer<String> refusal;
    private final Type element;
    private final Callee callee;

    public SharedSite(
            Supplies supplies,
            Type element,
            int number,
            @Nullable String conflict,
            String position,
            Consumer<String> refusal) {
        this.element = element;
        this.conflict = conflict;
        this.position = position;
        this.refusal = refusal;
        origin = Origin.shared(number);
        callee = supplies.sharedArray(this);
    }

    /** Takes one length or two. */
    public ArrayValue write(Builder ir, List<Operand> lengths) {
        Operand columns = lengths.size() > 1 ? lengths.get(1) : Constant.i32(1);
        Operand address = ir.callForResult(callee, List.of(lengths.getFirst(), columns));
        return ArrayValue.dense(element, address, lengths, Set.of(origin));
    }

    IrType element() {
        return Storage.inArray(element).form();
    }

    int elementBytes() {
        return Storage.size(element);
    }
}
