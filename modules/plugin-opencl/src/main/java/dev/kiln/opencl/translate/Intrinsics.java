package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I32;
import static dev.kiln.opencl.spirv.Scalar.I64;
import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Capability;
import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Library;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Spirv;
import dev.kiln.opencl.spirv.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Calls of functions that have no body: LLVM's intrinsics, and those by which the target's definitions reach SPIR-V. */
record Intrinsics(Code code, Integers integers, Floats floats, Memory memory, Atomics atomics) {
    private static final Pattern OVERLOADS = Pattern.compile("(\\.(v\\d+)?(i|f|bf|p)\\d+)+$");

    private static final Pattern HINTS = Pattern.compile(
            "llvm\\.(lifetime|invariant|dbg|assume|donothing|sideeffect|prefetch|experimental\\.noalias|fake\\.use).*");

    private static final Map<String, Enumerant> INDICES = Map.of(
            "spirv.group_count", new Enumerant("NumWorkgroups", 24),
            "spirv.group_size", new Enumerant("WorkgroupSize", 25),
            "spirv.group_id", new Enumerant("WorkgroupId", 26),
            "spirv.local_id", new Enumerant("LocalInvocationId", 27),
            "spirv.global_offset", new Enumerant("GlobalOffset", 33));

    /** The front ends of C++ and MLIR call this math by libdevice's names. Each takes and gives one type. */
    private static final Pattern LIBDEVICE =
            Pattern.compile("__nv_(a?(?:sin|cos|tan)h?|atan2|sinpi|cospi|cbrt|r?sqrt|erfc?"
                    + "|exp(?:2|10|m1)?|log(?:2|10|1p|b)?|pow|[lt]gamma|fdim|fmod|hypot|nextafter|remainder)f?");

    private static final String ASSERT = "__assertfail";

    private static final Map<String, Op> FOLDS = Map.of(
            "add",
            Op.IAdd,
            "mul",
            Op.IMul,
            "and",
            Op.BitwiseAnd,
            "or",
            Op.BitwiseOr,
            "xor",
            Op.BitwiseXor,
            "fadd",
            Op.FAdd,
            "fmul",
            Op.FMul);

    static boolean knows(String function) {
        return INDICES.containsKey(function)
                || Set.of("spirv.barrier", "spirv.ballot", "spirv.shuffle", ASSERT)
                        .contains(function)
                || LIBDEVICE.matcher(function).matches();
    }

    static boolean isHint(String function) {
        return HINTS.matcher(function).matches();
    }

    /** Takes the scalars of each argument, and returns those of the result. */
    List<Value> call(LLVMValueRef call, String function, List<List<Value>> arguments, List<Types.Part> result) {
        List<Value> in = lane(arguments, 0);
        Matcher libdevice = LIBDEVICE.matcher(function);
        if (function.startsWith("spirv.")) {
            return own(call, function, in);
        } else if (libdevice.matches()) {
            return List.of(floats.call(Library.named(libdevice.group(1)).orElseThrow(), in));
        } else if (function.equals(ASSERT) || function.equals("llvm.trap")) {
            throw new Unsupported("an assert or an llvm.trap", "OpenCL cannot stop a kernel: define NDEBUG, or return");
        }
        String name = OVERLOADS.matcher(function.substring("llvm.".length())).replaceFirst("");
        switch (name) {
            case "memset", "memset.inline" -> memory.fill(in.get(0), in.get(1), in.get(2));
            case "memcpy", "memcpy.inline" -> memory.copy(in.get(0), in.get(1), in.get(2));
            case "memmove" -> memory.move(in.get(0), in.get(1), in.get(2));
            default -> {
                if (result.isEmpty() || arguments.isEmpty()) {
                    throw unknown(function);
                }
                return name.startsWith("vector.reduce.")
                        ? List.of(reduce(function, name.substring("vector.reduce.".length()), arguments))
                        : laneByLane(call, function, name, arguments, result);
            }
        }
        return List.of();
    }

    /** A sum or a product of floats has its first term as an argument of its own. */
    private Value reduce(String function, String name, List<List<Value>> arguments) {
        Op op = FOLDS.get(name);
        String intrinsic =
                name.equals("fmin") || name.equals("fmax") ? name.substring(1) + "num" : name.replaceFirst("^f", "");
        return arguments.stream()
                .flatMap(List::stream)
                .reduce((a, b) -> {
                    if (op == null) {
                        return scalar(function, intrinsic, a.type(), List.of(a, b));
                    }
                    return name.startsWith("f") ? floats.apply(op, a, b) : integers.apply(op, a, b);
                })
                .orElseThrow();
    }

    private Value scalar(String function, String name, Scalar type, List<Value> in) {
        Value value = in.getFirst().type().kind() == Scalar.Kind.INTEGER
                ? integers.intrinsic(name, type, in)
                : floats.intrinsic(name, type, in);
        if (value == null) {
            throw unknown(function);
        }
        return value;
    }

    private List<Value> laneByLane(
            LLVMValueRef call, String function, String name, List<List<Value>> arguments, List<Types.Part> result) {
        List<Value> values = new ArrayList<>();
        List<Value> seconds = new ArrayList<>();
        Scalar type = result.getFirst().type();
        for (int i = 0; i < arguments.getFirst().size(); i++) {
            List<Value> in = lane(arguments, i);
            if (name.endsWith(".with.overflow") || name.equals("frexp")) {
                List<Value> both = name.equals("frexp")
                        ? floats.split(in.getFirst(), result.getLast().type())
                        : integers.withOverflow(name.substring(0, 4), in.get(0), in.get(1));
                values.add(both.getFirst());
                seconds.add(both.getLast());
            } else if (name.equals("is.fpclass")) {
                values.add(floats.isInClasses(in.getFirst(), LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1))));
            } else {
                values.add(scalar(function, name, type, in));
            }
        }
        values.addAll(seconds);
        return values;
    }

    /** A scalar among vectors is the same for every lane. */
    static List<Value> lane(List<List<Value>> operands, int index) {
        return operands.stream()
                .map(values -> values.get(values.size() == 1 ? 0 : index))
                .toList();
    }

    private static Unsupported unknown(String function) {
        return new Unsupported("a call of " + function, "Write it with plainer operations");
    }

    private List<Value> own(LLVMValueRef call, String function, List<Value> in) {
        Spirv module = code.module;
        return switch (function) {
            case "spirv.barrier" -> {
                Value block = code.constant(I32, Atomics.WORKGROUP);
                code.effect(
                        Op.ControlBarrier, block, block, atomics.semantics(LLVMAtomicOrderingSequentiallyConsistent));
                yield List.of();
            }
            case "spirv.ballot" -> {
                module.need(Capability.GroupNonUniformBallot);
                Id words = code.emit(
                        Op.GroupNonUniformBallot,
                        module.type(Op.TypeVector, module.type(I32), 4),
                        code.constant(I32, Atomics.SUBGROUP),
                        in.getFirst());
                yield List.of(
                        code.emit(Op.CompositeExtract, I32, words, 0), code.emit(Op.CompositeExtract, I32, words, 1));
            }
            case "spirv.shuffle" -> {
                module.need(Capability.GroupNonUniformShuffle);
                yield List.of(code.emit(
                        Op.GroupNonUniformShuffle, I32, code.constant(I32, Atomics.SUBGROUP), in.get(0), in.get(1)));
            }
            default -> {
                Id triple = module.type(Op.TypeVector, module.type(I64), 3);
                Id all = code.emit(Op.Load, triple, module.builtIn(requireNonNull(INDICES.get(function)), triple));
                int axis = (int) LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
                yield List.of(code.emit(Op.CompositeExtract, I64, all, axis));
            }
        };
    }
}
