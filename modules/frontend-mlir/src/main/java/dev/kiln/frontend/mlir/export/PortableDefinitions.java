package dev.kiln.frontend.mlir.export;

import static dev.kiln.target.portable.Operation.BALLOT;
import static dev.kiln.target.portable.Operation.BARRIER;
import static dev.kiln.target.portable.Operation.BLOCK_DIM;
import static dev.kiln.target.portable.Operation.BLOCK_ID;
import static dev.kiln.target.portable.Operation.GRID_DIM;
import static dev.kiln.target.portable.Operation.LANE_ID;
import static dev.kiln.target.portable.Operation.SHUFFLE_DOWN;
import static dev.kiln.target.portable.Operation.SHUFFLE_IDX;
import static dev.kiln.target.portable.Operation.SHUFFLE_UP;
import static dev.kiln.target.portable.Operation.SHUFFLE_XOR;
import static dev.kiln.target.portable.Operation.SUBGROUP_SIZE;
import static dev.kiln.target.portable.Operation.THREAD_ID;
import static java.util.stream.Collectors.joining;

import dev.kiln.frontend.mlir.syntax.AddedFunctions;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.frontend.mlir.syntax.Value;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Overload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What vendors' intrinsics and libdevice's functions do, in portable IR. A body takes {@code %a0}... to {@code %r}. */
final class PortableDefinitions {
    private static final String REGISTER = "llvm.nvvm.read.ptx.sreg.";
    private static final String WARP_SHUFFLE = "llvm.nvvm.shfl.sync.";
    private static final String LIBDEVICE = "__nv_";
    private static final Map<String, List<Overload>> INDICES = Map.of(
            "tid", THREAD_ID.overloads(),
            "ctaid", BLOCK_ID.overloads(),
            "ntid", BLOCK_DIM.overloads(),
            "nctaid", GRID_DIM.overloads());
    private static final Set<String> LLVM_MATH = Set.of(
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "atan2",
            "sinh",
            "cosh",
            "tanh",
            "exp",
            "exp2",
            "log",
            "log2",
            "log10",
            "pow",
            "sqrt",
            "fabs",
            "floor",
            "ceil",
            "trunc",
            "round",
            "rint",
            "copysign",
            "fma");

    private static final Template FUNCTION = new Template("""
            llvm.func internal ${name}(${parameters}) ${arrow} attributes {always_inline} {
              ${body}
              llvm.return ${returned}
            }""");

    private static final Template LANE = new Template("""
            %lane = ${lane}
            %mask = llvm.mlir.constant(31 : i32) : i32
            %r = llvm.and %lane, %mask : i32""");

    private static final Template WARP_BALLOT = new Template("""
            %all = ${ballot}
            %lane = ${lane}
            %upper = llvm.mlir.constant(${upper half} : i32) : i32
            %first = llvm.and %lane, %upper : i32
            %by = llvm.zext %first : i32 to i64
            %own = llvm.lshr %all, %by : i64
            %r = llvm.trunc %own : i64 to i32""");

    private static final Template PERMUTE = new Template("""
            %two = llvm.mlir.constant(2 : i32) : i32
            %lane = llvm.lshr %a0, %two : i32
            %r = ${shuffle}""");

    private static final Template RECIPROCAL_ROOT = new Template("""
            %root = llvm.intr.sqrt(%a0) : (${T}) -> ${T}
            %one = llvm.mlir.constant(1.0 : ${T}) : ${T}
            %r = llvm.fdiv %one, %root : ${T}""");

    /**
     * As in PTX, bits 0 to 4 of the control word {@code %a3} bound the source lane, and bits 8 to 12 pick a segment.
     * Across a whole subgroup the portable shuffle keeps the caller's value by itself, and the test folds away.
     */
    private static final Template PTX_SHUFFLE = new Template("""
            %c8 = llvm.mlir.constant(8 : i32) : i32
            %c31 = llvm.mlir.constant(31 : i32) : i32
            %c32 = llvm.mlir.constant(32 : i32) : i32
            %ones = llvm.mlir.constant(-1 : i32) : i32
            %warps = llvm.mlir.constant(-32 : i32) : i32
            %open = llvm.mlir.constant(${no bound} : i32) : i32
            %lane = ${lane}
            %by = llvm.and %a2, %c31 : i32
            %high = llvm.lshr %a3, %c8 : i32
            %segment = llvm.or %high, %warps : i32
            %within = llvm.xor %segment, %ones : i32
            %first = llvm.and %lane, %segment : i32
            %clamp = llvm.and %a3, %within : i32
            %bound = llvm.or %first, %clamp : i32
            %inner = llvm.and %by, %within : i32
            %source = ${source} : i32
            %valid = llvm.icmp "${inside}" %source, %bound : i32
            %bits = llvm.bitcast %a1 : ${T} to i32
            %read = ${shuffle}
            %size = ${size}
            %narrow = llvm.icmp "eq" %size, %c32 : i32
            %unbounded = llvm.icmp "eq" %a3, %open : i32
            %whole = llvm.and %narrow, %unbounded : i1
            %keep = llvm.or %valid, %whole : i1
            %got = llvm.select %keep, %read, %bits : i1, i32
            ${result}""");

    private static final String VALUE = "%r = llvm.bitcast %got : i32 to ${T}";

    private static final String VALUE_AND_VALIDITY = """
            %value = llvm.bitcast %got : i32 to ${T}
            %none = llvm.mlir.poison : !llvm.struct<(${T}, i1)>
            %half = llvm.insertvalue %value, %none[0] : !llvm.struct<(${T}, i1)>
            %r = llvm.insertvalue %valid, %half[1] : !llvm.struct<(${T}, i1)>""";

    private final AddedFunctions functions;
    private final boolean anySubgroupSize;

    /** @param anySubgroupSize whether the target's subgroup may hold two of NVVM's warps */
    PortableDefinitions(AddedFunctions functions, boolean anySubgroupSize) {
        this.functions = functions;
        this.anySubgroupSize = anySubgroupSize;
    }

    /** Returns a function with the type of this call, if the callee has a portable definition. */
    Optional<Template> of(String callee, Operation call) {
        Object body = body(callee, call);
        if (body == null) {
            return Optional.empty();
        }
        List<String> parameters = new ArrayList<>();
        for (Value operand : call.operands()) {
            parameters.add("%a" + parameters.size() + ": " + operand.type());
        }
        boolean returns = !call.resultTypes().isEmpty();
        return Optional.of(FUNCTION.with("parameters", String.join(", ", parameters))
                .with("arrow", returns ? "-> " + call.result().type() : "")
                .with("returned", returns ? "%r : " + call.result().type() : "")
                .with("body", body));
    }

    private @Nullable Object body(String callee, Operation call) {
        if (callee.startsWith(REGISTER)) {
            return register(callee.substring(REGISTER.length()));
        } else if (callee.startsWith(WARP_SHUFFLE) && call.operands().size() == 4) {
            return shuffle(callee.substring(WARP_SHUFFLE.length()).split("\\.", -1)[0], call);
        } else if (callee.startsWith(LIBDEVICE) && call.resultTypes().size() == 1) {
            return math(callee.substring(LIBDEVICE.length()), call);
        }
        return switch (callee) {
            case "llvm.nvvm.barrier0", "llvm.nvvm.barrier", "llvm.nvvm.barrier.cta.sync.aligned.all" ->
                call.resultTypes().isEmpty() && call.operands().size() <= 1 ? portable(BARRIER.basic(), "") : null;
            case "llvm.nvvm.vote.ballot" ->
                WARP_BALLOT.with("ballot", ballot()).with("lane", lane()).with("upper half", anySubgroupSize ? 32 : 0);
            case "llvm.amdgcn.ballot", "llvm.amdgcn.ballot.i64" ->
                call.result().type().bits() == Long.SIZE ? "%r = " + ballot() : null;
            case "llvm.amdgcn.wavefrontsize" -> "%r = " + size();
            case "llvm.amdgcn.ds.bpermute" -> PERMUTE.with("shuffle", portable(SHUFFLE_IDX.basic(), "%a1, %lane"));
            default -> null;
        };
    }

    private @Nullable Object register(String name) {
        if (name.equals("laneid")) {
            return LANE.with("lane", lane());
        }
        String[] parts = name.split("\\.", -1);
        List<Overload> index = INDICES.get(parts[0]);
        int axis = parts.length == 2 ? List.of("x", "y", "z").indexOf(parts[1]) : -1;
        return index == null || axis < 0 ? null : "%r = " + portable(index.get(axis), "");
    }

    private Template shuffle(String mode, Operation call) {
        boolean up = mode.equals("up");
        String source = switch (mode) {
            case "up" -> "llvm.sub %lane, %by";
            case "down" -> "llvm.add %lane, %by";
            case "bfly" -> "llvm.xor %lane, %by";
            default -> "llvm.or %first, %inner";
        };
        var shuffle = switch (mode) {
            case "up" -> SHUFFLE_UP;
            case "down" -> SHUFFLE_DOWN;
            case "bfly" -> SHUFFLE_XOR;
            default -> SHUFFLE_IDX;
        };
        Type type = call.operand(1).type();
        String operands = mode.equals("idx") ? "%bits, %source" : "%bits, %by";
        return PTX_SHUFFLE
                .with("result", call.result().type().equals(type) ? VALUE : VALUE_AND_VALIDITY)
                .with("source", source)
                .with("inside", up ? "sge" : "sle")
                .with("no bound", up ? 0 : 31)
                .with("shuffle", portable(shuffle.basic(), operands))
                .with("lane", lane())
                .with("size", size())
                .with("T", type);
    }

    private static @Nullable Object math(String function, Operation call) {
        Type type = call.result().type();
        String name = type.bits() == Float.SIZE && function.endsWith("f")
                ? function.substring(0, function.length() - 1)
                : function;
        return switch (name) {
            case "fmod" -> "%r = llvm.frem %a0, %a1 : " + type;
            case "rsqrt" -> RECIPROCAL_ROOT.with("T", type);
            case "fmin" -> intrinsic("minnum", call);
            case "fmax" -> intrinsic("maxnum", call);
            default -> LLVM_MATH.contains(name) ? intrinsic(name, call) : null;
        };
    }

    private static String intrinsic(String name, Operation call) {
        List<String> operands = List.of("%a0", "%a1", "%a2")
                .subList(0, Math.min(3, call.operands().size()));
        return "%r = llvm.call_intrinsic \"llvm." + name + "\"(" + String.join(", ", operands) + ") : "
                + Type.listOf(call.operands()) + " -> " + call.result().type();
    }

    private String lane() {
        return portable(LANE_ID.basic(), "");
    }

    private String size() {
        return portable(SUBGROUP_SIZE.basic(), "");
    }

    private String ballot() {
        return portable(BALLOT.basic(), "%a0");
    }

    /** Declares a portable operation, and returns a call of it. Its types are integers, which MLIR spells as LLVM does. */
    private String portable(Overload overload, String operands) {
        String type = overload.parameters().stream().map(IrType::toString).collect(joining(", ", "(", ") -> "))
                + (overload.result() == IrType.Scalar.VOID ? "()" : overload.result());
        functions.declare(overload.symbol(), "llvm.func @" + overload.symbol() + type);
        return "llvm.call @" + overload.symbol() + "(" + operands + ") : " + type;
    }
}
