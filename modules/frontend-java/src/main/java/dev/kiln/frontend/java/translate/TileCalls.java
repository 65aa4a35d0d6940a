package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.TileTarget;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The calls by which the tile library reaches the compiler: those of {@code TileIntrinsics}, and of a form's instructions. */
final class TileCalls {
    static final ClassDesc INTRINSICS = ClassDesc.of(Library.GPU.packageName() + ".forms", "TileIntrinsics");

    private static final String NOT_CONSTANT = "the sizes and the types of tiles must be the same on every path, and"
            + " known when the kernel is compiled. Use literals, static final fields or withConstant";

    private final BlockTranslator code;
    private final List<Value> arguments;
    private final List<ClassDesc> results;

    /** Ends the first translation of a kernel that turns out to have tiles, which needs a target and another plan. */
    static final class Found extends KilnException {
        private static final long serialVersionUID = 1;

        Found() {
            super("the kernel has tiles");
        }
    }

    TileCalls(BlockTranslator code, List<Value> arguments, List<ClassDesc> results) {
        this.code = code;
        this.arguments = arguments;
        this.results = results;
    }

    /** Every operation asks for the form. It holds only constants, so one copy of that method serves them all. */
    static boolean givesTheForm(MethodInfo method) {
        return method.owner.isTileCode && method.name.equals("ofTarget");
    }

    @SuppressWarnings("ReferenceEquality") // A later plan may be equal to the first.
    void intrinsic(String name) {
        if (code.method.unit.plan == Plan.FIRST) {
            throw new Found();
        }
        if (code.stuck || arguments.stream().anyMatch(Value::isRefused)) {
            code.stuck = true;
            code.calls.skip(results);
            return;
        }
        MethodRef form = code.program.tileForm();
        if (name.equals("formOfTarget") && form != null) {
            List<ClassDesc> through = new ArrayList<>(results);
            through.addFirst(CD_Object);
            new Dispatch(code, through).callStatic(form, arguments);
            return;
        }
        deliver(
                switch (name) {
                    case "formOfTarget" -> Value.NULL;
                    case "require" -> require();
                    case "isSurelyClear" -> Scalar.of(Objects.equals(constant(0), 0) ? 1 : 0);
                    case "blockThreads" -> blockThreads();
                    case "sharedOverlay" -> overlay();
                    case "overlayTurn" -> Scalar.of(0);
                    case "flat" -> shaped().getFirst();
                    case "stride" -> stride();
                    case "holds" -> Scalar.of(element().symbol.equals(((Token) arguments.get(1)).named()) ? 1 : 0);
                    case "tensorMap" -> tensorMap();
                    default -> throw new IllegalStateException(name + " is no intrinsic");
                });
    }

    /** Takes null for a call that is refused. What follows it would only be refused again, in the library's terms. */
    private void deliver(@Nullable Value result) {
        code.stuck |= result == null;
        if (result == null) {
            code.calls.skip(results);
        } else {
            code.calls.deliver(result, results);
        }
    }

    private @Nullable Integer constant(int index) {
        Number known = arguments.get(index) instanceof Scalar number ? number.integer() : null;
        return known == null ? null : known.intValue();
    }

    private @Nullable Value refuse(String problem) {
        Place blamed = code.place().toBlame();
        code.program.report(blamed, problem);
        return null;
    }

    private @Nullable Value require() {
        Integer holds = constant(0);
        if (holds != null && holds != 0) {
            return Value.NULL;
        }
        Object[] values = {constant(2), constant(3), constant(4), constant(5)};
        boolean known = holds != null && !Arrays.asList(values).contains(null);
        return refuse(known ? ((Token) arguments.get(1)).text().formatted(values) : NOT_CONSTANT);
    }

    private @Nullable Value blockThreads() {
        Integer preferred = constant(0);
        if (preferred == null) {
            return refuse(NOT_CONSTANT);
        }
        List<Integer> sizes =
                code.method.unit.block.sizesOr(preferred, code.place().toBlame().method());
        return sizes.get(1) * sizes.get(2) == 1
                ? Scalar.of(sizes.getFirst())
                : refuse("a kernel with tiles needs blocks of one dimension. Give @BlockSize one size, or remove it");
    }

    private @Nullable Value overlay() {
        Integer number = constant(0);
        Integer length = constant(1);
        Integer limit = constant(2);
        if (number == null || length == null || limit == null) {
            return refuse(NOT_CONSTANT);
        }
        KernelUnit unit = code.method.unit;
        unit.overlayBytes.merge(number, length * Integer.BYTES, Math::max);
        int bytes = unit.overlayBytes.values().stream().mapToInt(one -> one).sum();
        if (bytes > limit) {
            return refuse(
                    "with this, the kernel's tiles take " + bytes + " bytes of shared memory, and this target has "
                            + limit + ". Use smaller tiles, or give the walks a smaller depth or fewer stages");
        }
        ArrayValue array = unit.overlay(code.place(), number, ((Token) arguments.get(3)).text())
                .write(code.ir, List.of(((Scalar) arguments.get(1)).operand()));
        code.arrays.noteShared(array, List.of());
        return array;
    }

    /** Returns the fields of a shaped view: the flat one, its sizes, and all its strides but the last. */
    private List<Value> shaped() {
        return arguments.getFirst().children();
    }

    private @Nullable Value stride() {
        Integer axis = constant(1);
        return axis == null ? refuse(NOT_CONSTANT) : shaped().get(shaped().size() / 2 + 1 + axis);
    }

    private Type element() {
        return arguments.getFirst().type().element();
    }

    private @Nullable Value tensorMap() {
        Integer rows = constant(6);
        Integer columns = constant(7);
        if (rows == null || columns == null) {
            return refuse(NOT_CONSTANT);
        }
        Callee site = code.program.supplies.tensorMap(Storage.size(element()), rows, columns);
        return new Scalar(Type.LONG, code.ir.callForResult(site, operands(arguments.subList(0, 6))));
    }

    /** Calls the function that the target defines for a native method. */
    void instruction(MethodInfo method) {
        var annotation = method.annotations().getFirst().elements().getFirst();
        int constants = ((AnnotationValue.OfInt) annotation.value()).intValue();
        var name = new StringBuilder(TileTarget.INSTRUCTION + method.name);
        for (int i = 0; i < constants; i++) {
            Integer value = constant(i);
            Type type = arguments.get(i).type();
            if (value == null) {
                deliver(refuse(NOT_CONSTANT));
                return;
            }
            name.append('.')
                    .append(
                            type.is(Type.Kind.ENUM)
                                    ? code.program
                                            .classes
                                            .enumConstants(type.symbol)
                                            .get(value)
                                    : value);
        }
        List<Operand> operands = operands(arguments.subList(constants, arguments.size()));
        TypeKind kind = TypeKind.from(method.type().returnType());
        IrType returned = kind == TypeKind.VOID
                ? IrType.Scalar.VOID
                : Type.computed(kind).parts.getFirst();
        Operand result = code.ir.call(Callee.external(name.toString(), returned, Builder.typesOf(operands)), operands);
        code.method.effects.convergent = true;
        deliver(result == null ? Value.NULL : new Scalar(Type.computed(kind), result));
    }

    /** An array or a view is its address. */
    private static List<Operand> operands(List<Value> values) {
        return values.stream().map(value -> value.parts().getFirst()).toList();
    }
}
