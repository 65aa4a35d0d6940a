package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The methods of {@code Gpu} that are operations of portable IR. Its other methods are compiled like the user's. */
final class GpuCalls {
    /** The scope that {@code Gpu} promises. The whole system's is slower, on AMD by far. */
    private static final String DEVICE = "syncscope(\"device\")";

    private final BlockTranslator code;
    private final Emitter out;
    private final Op op;
    private final List<Value> arguments;

    GpuCalls(BlockTranslator code, Op op, List<Value> arguments) {
        this.code = code;
        this.op = op;
        this.arguments = arguments;
        out = code.out;
    }

    /** Returns the result, or null if the method is not one of these. */
    @Nullable
    Value translate() {
        String name = op.name;
        if (name.startsWith("atomic")) {
            return atomic(name.substring("atomic".length()));
        }
        if (name.startsWith("shared")) {
            Primitive element = Primitive.of(MethodInfo.result(op.descriptor).substring(1));
            return code.arrays.shared(op, Objects.requireNonNull(element), arguments.getFirst());
        }
        return switch (name) {
            case "barrier" -> barrier();
            case "fence" -> {
                out.line("fence " + DEVICE + " seq_cst");
                code.method.unit.cooperates = true;
                yield Value.NONE;
            }
            case "laneId" -> Value.of(Type.INT, out.intrinsic("i32", "kiln.lane_id"));
            case "subgroupSize" -> Value.of(Type.INT, out.intrinsic("i32", "kiln.subgroup_size"));
            case "ballot" -> ballot();
            case "shuffle" -> shuffle("idx");
            case "shuffleUp" -> shuffle("up");
            case "shuffleDown" -> shuffle("down");
            case "shuffleXor" -> shuffle("xor");
            case "printf" -> new Printing(code).print(arguments.get(0), arguments.get(1));
            case "sqrt" ->
                Value.of(
                        Type.FLOAT,
                        out.intrinsic(
                                "float", "llvm.sqrt.f32", arguments.getFirst().typed()));
            default -> index(name.substring(0, name.length() - 1), name.charAt(name.length() - 1));
        };
    }

    private @Nullable Value index(String family, char axis) {
        NumberOps numbers = code.numbers;
        return switch (family) {
            case "threadId" -> read("thread_id", axis);
            case "blockId" -> read("block_id", axis);
            case "blockDim" -> read("block_dim", axis);
            case "gridDim" -> read("grid_dim", axis);
            case "globalId" -> {
                Value first = numbers.binary(Opcode.IMUL, read("block_id", axis), read("block_dim", axis));
                yield numbers.binary(Opcode.IADD, first, read("thread_id", axis));
            }
            case "globalSize" -> numbers.binary(Opcode.IMUL, read("grid_dim", axis), read("block_dim", axis));
            default -> null;
        };
    }

    private Value read(String register, char axis) {
        return Value.of(Type.INT, out.intrinsic("i32", "kiln." + register + "." + Character.toLowerCase(axis)));
    }

    private Value barrier() {
        out.line(code.program.hint("after_returns"));
        out.intrinsic("void", "kiln.barrier");
        return meet(Value.NONE);
    }

    private Value ballot() {
        String vote = code.numbers.compare("ne", arguments.getFirst(), Value.constant(0));
        return meet(Value.of(Type.LONG, out.intrinsic("i64", "kiln.ballot", "i1 " + vote)));
    }

    private Value shuffle(String mode) {
        NumberOps numbers = code.numbers;
        Value value = arguments.getFirst();
        Value bits = numbers.rawBits(value);
        Value result = shuffleWord(mode, bits);
        if (value.type.isWide()) {
            Value high = shuffleWord(mode, numbers.binary(Opcode.LUSHR, bits, Value.constant(32)));
            Value low = Value.of(Type.LONG, out.cast("zext", result.typed(), "i64"));
            Value shifted = numbers.binary(Opcode.LSHL, numbers.convert(high, Primitive.LONG), Value.constant(32));
            result = numbers.binary(Opcode.LOR, shifted, low);
        }
        return meet(numbers.reinterpret(result, value.type));
    }

    private Value shuffleWord(String mode, Value bits) {
        String word = code.numbers.convert(bits, Primitive.INT).typed();
        return Value.of(
                Type.INT,
                out.intrinsic(
                        "i32", "kiln.shuffle." + mode, word, arguments.get(1).typed()));
    }

    /** Notes an operation that threads make together. */
    private Value meet(Value result) {
        code.method.function.convergent = true;
        code.method.unit.cooperates = true;
        return result;
    }

    private @Nullable Value atomic(String operation) {
        Value array = arguments.getFirst();
        Value value = arguments.getLast();
        boolean floating = value.type.scalar().isFloating();
        String instruction = switch (operation) {
            case "Add" -> floating ? "fadd" : "add";
            case "Min" -> floating ? null : "min";
            case "Max" -> floating ? null : "max";
            case "And" -> "and";
            case "Or" -> "or";
            case "Xor" -> "xor";
            case "Exchange" -> "xchg";
            case "CompareAndSet", "CompareAndExchange" -> "cmpxchg";
            default -> null;
        };
        if (instruction == null) {
            return null;
        }
        if (array.is(Type.Kind.REFUSED)) {
            return code.standIn(MethodInfo.result(op.descriptor));
        }
        code.arrays.noteAtomicWrite(array);
        String address = "ptr " + code.arrays.address(array, arguments.get(1));
        Value operand = instruction.equals("fadd") ? value : code.numbers.rawBits(value);
        Value result;
        if (instruction.equals("cmpxchg")) {
            String expected = code.numbers.rawBits(arguments.get(2)).typed();
            String pair = "extractvalue {" + operand.type.stored() + ", i1} "
                    + out.assign("cmpxchg " + address + ", " + expected + ", " + operand.typed() + " " + DEVICE
                            + " monotonic monotonic");
            result = operation.equals("CompareAndSet")
                    ? out.fromFlag(out.assign(pair + ", 1"))
                    : code.numbers.reinterpret(out.assign(operand.type, pair + ", 0"), value.type);
        } else {
            String update =
                    "atomicrmw " + instruction + " " + address + ", " + operand.typed() + " " + DEVICE + " monotonic";
            result = code.numbers.reinterpret(out.assign(operand.type, update), value.type);
        }
        Op next = code.next();
        if (next == null || (next.opcode != Opcode.POP && next.opcode != Opcode.POP2)) {
            code.method.unit.cooperates = true;
        }
        return result;
    }
}
