package dev.kiln.frontend.mlir.expand;

import static java.util.stream.Collectors.joining;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Operations on memrefs that MLIR lowers to something that a GPU lacks. */
final class Memory {
    /**
     * The atomics that LLVM 20 has no instruction for, by the number that MLIR 22 gives their kind. Older versions
     * number the kinds otherwise, but never use these numbers with these types.
     */
    private static final Map<Long, String> FLOAT_ATOMICS = Map.of(4L, "maximumf", 8L, "minimumf", 12L, "mulf");

    private static final Map<Long, String> INTEGER_ATOMICS = Map.of(13L, "muli");

    private static final Template ATOMIC = new Template("""
            func.func private ${name}(%value: ${T}, %memory: ${M}${index parameters}) -> ${T} {
              %result = memref.generic_atomic_rmw %memory[${indices}] : ${M} {
              ^bb0(%old: ${T}):
                %new = arith.${kind} %old, %value : ${T}
                memref.atomic_yield %new : ${T}
              }
              return %result : ${T}
            }""");

    private static final Template COPY = new Template("""
            func.func private ${name}(%from: ${From}, %to: ${To}) {
              %zero = arith.constant 0 : index
              %one = arith.constant 1 : index
              ${body}
              return
            }""");

    private static final Template COPY_LOOP = new Template("""
            %axis${n} = arith.constant ${n} : index
            %size${n} = memref.dim %from, %axis${n} : ${From}
            scf.for %i${n} = %zero to %size${n} step %one {
              ${body}
            }""");

    private static final Template COPY_ELEMENT = new Template("""
            %element = memref.load %from[${indices}] : ${From}
            memref.store %element, %to[${indices}] : ${To}""");

    private Memory() {}

    static Optional<Template> atomicLoop(Operation atomic) {
        Type type = atomic.result().type();
        int rank = atomic.operands().size() - 2;
        String parameters =
                IntStream.range(0, rank).mapToObj(i -> ", %i" + i + ": index").collect(joining());
        return Optional.ofNullable((type.isFloat() ? FLOAT_ATOMICS : INTEGER_ATOMICS).get(atomic.number("kind", 0)))
                .map(kind -> ATOMIC.with("kind", kind)
                        .with("index parameters", parameters)
                        .with("indices", indices(rank))
                        .with("T", type)
                        .with("M", atomic.operand(1).type()));
    }

    /** MLIR copies contiguous memory with {@code memcpy}, and the rest by calling a library that only a CPU has. */
    static Optional<Template> stridedCopy(Operation copy) {
        Type from = copy.operand(0).type();
        Type to = copy.operand(1).type();
        if (!from.hasLayout() && !to.hasLayout()) {
            return Optional.empty();
        }
        int rank = from.shape().size();
        Template body = COPY_ELEMENT.with("indices", indices(rank));
        for (int axis = rank - 1; axis >= 0; axis--) {
            body = COPY_LOOP.with("n", axis).with("body", body);
        }
        return Optional.of(COPY.with("body", body).with("From", from).with("To", to));
    }

    private static String indices(int rank) {
        return IntStream.range(0, rank).mapToObj(i -> "%i" + i).collect(joining(", "));
    }
}
