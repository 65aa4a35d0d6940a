package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.SharedSite;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.target.portable.IrType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call in the source that asks for a shared array. It stands for one array for each length, however often it runs. */
final class SharedCall implements SharedSite {
    private static final String UNKNOWN_LENGTH =
            "a kernel cannot allocate a shared array whose length the launch cannot"
                    + " work out. Compute it with integers and no loop, from constants, scalar parameters, array lengths and block sizes";

    private static final String BAD_LENGTH =
            "a kernel cannot allocate a shared array of this length: it may take from 0 to " + MAX_BYTES
                    + " bytes. Pass a larger array as a parameter";

    private static final String TOO_MANY = "a kernel cannot have more than " + MAX_ARRAYS
            + " shared arrays, and each length of this call is one. Create the array in the caller and pass it in";

    /** Null unless it is an overlay. Then it is the error for asking again while an array is in use. */
    final @Nullable String conflict;

    final Origin origin;
    private final KernelUnit unit;
    private final Place place;
    private final Type element;
    private final Callee callee;

    SharedCall(KernelUnit unit, Place place, Type element, int number, @Nullable String conflict) {
        this.conflict = conflict;
        this.unit = unit;
        this.place = place;
        this.element = element;
        origin = Origin.shared(number);
        callee = unit.program.module.sharedArray(this);
    }

    /** Takes one length or two. */
    ArrayValue write(Builder ir, List<Operand> lengths) {
        Operand columns = lengths.size() > 1 ? lengths.get(1) : Constant.i32(1);
        Operand address = ir.callForResult(callee, List.of(lengths.getFirst(), columns));
        return ArrayValue.dense(element, address, lengths, Set.of(origin));
    }

    @Override
    public boolean isOverlay() {
        return conflict != null;
    }

    @Override
    public IrType element() {
        return unit.program.storage(element).form();
    }

    @Override
    public int elementBytes() {
        return Storage.size(element);
    }

    @Override
    public String position() {
        return (isOverlay() ? place.toBlame() : place.inUsersCode()).position();
    }

    @Override
    public void refuse(Problem problem) {
        switch (problem) {
            case UNKNOWN_LENGTH -> unit.program.report(place, UNKNOWN_LENGTH);
            case BAD_LENGTH -> unit.program.report(place, BAD_LENGTH);
            case TOO_MANY -> unit.program.report(place, TOO_MANY);
        }
    }
}
