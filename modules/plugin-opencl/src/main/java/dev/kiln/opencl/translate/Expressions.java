package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I64;
import static dev.kiln.opencl.spirv.Scalar.I8;
import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Library;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Storage;
import dev.kiln.opencl.spirv.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The values of one function: what each instruction that is no branch, and each constant, comes to. */
final class Expressions {
    private static final Map<Integer, Op> ON_INTEGERS = Map.ofEntries(
            Map.entry(LLVMAdd, Op.IAdd),
            Map.entry(LLVMSub, Op.ISub),
            Map.entry(LLVMMul, Op.IMul),
            Map.entry(LLVMUDiv, Op.UDiv),
            Map.entry(LLVMSDiv, Op.SDiv),
            Map.entry(LLVMURem, Op.UMod),
            Map.entry(LLVMSRem, Op.SRem),
            Map.entry(LLVMShl, Op.ShiftLeftLogical),
            Map.entry(LLVMLShr, Op.ShiftRightLogical),
            Map.entry(LLVMAShr, Op.ShiftRightArithmetic),
            Map.entry(LLVMAnd, Op.BitwiseAnd),
            Map.entry(LLVMOr, Op.BitwiseOr),
            Map.entry(LLVMXor, Op.BitwiseXor));

    private static final Map<Integer, Op> ON_FLOATS =
            Map.of(LLVMFAdd, Op.FAdd, LLVMFSub, Op.FSub, LLVMFMul, Op.FMul, LLVMFDiv, Op.FDiv);

    /** In the order of LLVM's predicates. */
    private static final List<Op> COMPARISONS = List.of(
            Op.IEqual,
            Op.INotEqual,
            Op.UGreaterThan,
            Op.UGreaterThanEqual,
            Op.ULessThan,
            Op.ULessThanEqual,
            Op.SGreaterThan,
            Op.SGreaterThanEqual,
            Op.SLessThan,
            Op.SLessThanEqual);

    private final Code code;
    private final Types types;
    private final Variables variables;
    private final Integers integers;
    private final Floats floats;
    private final Casts casts;
    private final Memory memory;
    private final Atomics atomics;
    private final Intrinsics intrinsics;
    private final Map<LLVMValueRef, List<Value>> defined = new HashMap<>();

    /** Those of the allocas so far. */
    long stackBytes;

    Expressions(Code code, Types types, Variables variables) {
        this.code = code;
        this.types = types;
        this.variables = variables;
        integers = new Integers(code);
        floats = new Floats(code, integers);
        casts = new Casts(code, integers, floats);
        memory = new Memory(code, integers, casts);
        atomics = new Atomics(code, integers, floats, casts, memory);
        intrinsics = new Intrinsics(code, integers, floats, memory, atomics);
    }

    void define(LLVMValueRef value, List<Value> scalars) {
        defined.put(value, scalars);
    }

    /** Returns a value's scalars. A constant that takes instructions is computed here and now. */
    List<Value> of(LLVMValueRef value) {
        LLVMTypeRef type = LLVMTypeOf(value);
        if (LLVMIsConstant(value) == 0) {
            return requireNonNull(defined.get(value));
        } else if (Variables.isBlank(value)) {
            return types.parts(type).stream()
                    .map(part -> code.constant(part.type(), 0))
                    .toList();
        } else if (Variables.isNumber(value)) {
            return List.of(code.constant(Types.scalar(type), Variables.bitsOf(value)));
        } else if (LLVMIsAGlobalVariable(value) != null) {
            return List.of(code.emit(Op.Bitcast, Types.scalar(type), variables.of(value)));
        } else if (LLVMIsAConstantExpr(value) != null) {
            return compute(LLVMGetConstOpcode(value), value);
        } else if (!Types.isComposite(type)) {
            throw Unsupported.of(value);
        }
        List<Value> scalars = new ArrayList<>();
        for (int i = 0; i < Types.members(type); i++) {
            scalars.addAll(of(LLVMGetAggregateElement(value, i)));
        }
        return scalars;
    }

    List<List<Value>> operands(LLVMValueRef user, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> of(LLVMGetOperand(user, i)))
                .toList();
    }

    List<Value> intrinsic(LLVMValueRef call, String function) {
        return intrinsics.call(
                call, function, operands(call, LLVMGetNumArgOperands(call)), types.parts(LLVMTypeOf(call)));
    }

    List<Value> compute(int opcode, LLVMValueRef user) {
        List<List<Value>> in = operands(user, LLVMGetNumOperands(user));
        List<Types.Part> parts = types.parts(LLVMTypeOf(user));
        return switch (opcode) {
            case LLVMFreeze -> in.getFirst();
            case LLVMBitCast ->
                casts.reinterpret(in.getFirst(), parts.getFirst().type(), parts.size());
            case LLVMAlloca -> List.of(allocate(user));
            case LLVMLoad, LLVMStore, LLVMFence, LLVMAtomicRMW, LLVMAtomicCmpXchg -> access(opcode, user, in, parts);
            case LLVMExtractValue, LLVMInsertValue -> member(user, in, parts.size());
            case LLVMExtractElement, LLVMInsertElement -> element(user, in);
            case LLVMShuffleVector ->
                IntStream.range(0, parts.size())
                        .map(i -> Math.max(0, LLVMGetMaskValue(user, i)))
                        .mapToObj(i -> in.get(i / in.getFirst().size())
                                .get(i % in.getFirst().size()))
                        .toList();
            default ->
                IntStream.range(0, parts.size())
                        .mapToObj(i -> scalar(opcode, user, parts.get(i).type(), Intrinsics.lane(in, i)))
                        .toList();
        };
    }

    private Value scalar(int opcode, LLVMValueRef user, Scalar type, List<Value> in) {
        Op op = ON_INTEGERS.get(opcode);
        if (op != null) {
            return integers.apply(op, in.get(0), in.get(1));
        }
        op = ON_FLOATS.get(opcode);
        if (op != null) {
            return floats.apply(op, in.get(0), in.get(1));
        }
        return switch (opcode) {
            case LLVMFNeg -> floats.negate(in.getFirst());
            case LLVMFRem -> floats.call(Library.FMOD, in);
            case LLVMICmp ->
                integers.test(COMPARISONS.get(LLVMGetICmpPredicate(user) - LLVMIntEQ), in.get(0), in.get(1));
            case LLVMFCmp -> floats.test(LLVMGetFCmpPredicate(user), in.get(0), in.get(1));
            case LLVMSelect -> code.select(in.get(0), in.get(1), in.get(2));
            case LLVMGetElementPtr -> address(user, in);
            case LLVMTrunc,
                    LLVMZExt,
                    LLVMSExt,
                    LLVMFPTrunc,
                    LLVMFPExt,
                    LLVMFPToSI,
                    LLVMFPToUI,
                    LLVMSIToFP,
                    LLVMUIToFP,
                    LLVMPtrToInt,
                    LLVMIntToPtr,
                    LLVMAddrSpaceCast -> casts.convert(opcode, in.getFirst(), type);
            default -> throw Unsupported.of(user);
        };
    }

    private Value allocate(LLVMValueRef alloca) {
        long bytes = types.bytes(LLVMGetAllocatedType(alloca)) * LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
        stackBytes += bytes;
        Id variable = code.variable(code.module.array(I8, bytes));
        code.module.decorate(variable, Enumerant.ALIGNMENT, LLVMGetAlignment(alloca));
        return code.emit(Op.Bitcast, Scalar.pointer(Storage.Function), variable);
    }

    private Value address(LLVMValueRef step, List<Value> in) {
        Value pointer = in.getFirst();
        LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
        for (int i = 1; i < in.size(); i++) {
            LLVMValueRef index = LLVMGetOperand(step, i);
            Value bytes;
            if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
                int field =
                        (int) Variables.bitsOf(Variables.isNumber(index) ? index : LLVMGetAggregateElement(index, 0));
                bytes = code.constant(I64, types.bitOf(type, field) / Byte.SIZE);
                type = Types.member(type, field);
            } else {
                type = i > 1 ? Types.member(type, 0) : type;
                bytes = integers.extend(in.get(i), I64, true);
                bytes = types.bytes(type) == 1 ? bytes : code.apply(Op.IMul, bytes, types.bytes(type));
            }
            pointer = LLVMIsNull(index) != 0 ? pointer : memory.offset(pointer, bytes, LLVMIsInBounds(step) != 0);
        }
        return pointer;
    }

    private List<Value> access(int opcode, LLVMValueRef user, List<List<Value>> operands, List<Types.Part> parts) {
        if (LLVMIsAtomic(user) != 0) {
            if (operands.stream().anyMatch(scalars -> scalars.size() != 1)
                    || (opcode == LLVMLoad && parts.size() != 1)) {
                throw Unsupported.of(user);
            }
            return atomic(opcode, user, Intrinsics.lane(operands, 0));
        }
        Value pointer = operands.getLast().getFirst();
        boolean isVolatile = LLVMGetVolatile(user) != 0;
        if (opcode == LLVMLoad) {
            return memory.load(pointer, parts, LLVMGetAlignment(user), isVolatile);
        }
        List<Types.Part> stored = types.parts(LLVMTypeOf(LLVMGetOperand(user, 0)));
        memory.store(pointer, stored, operands.getFirst(), LLVMGetAlignment(user), isVolatile);
        return List.of();
    }

    private List<Value> atomic(int opcode, LLVMValueRef user, List<Value> in) {
        return switch (opcode) {
            case LLVMLoad -> List.of(atomics.load(user, in.get(0), Types.scalar(LLVMTypeOf(user))));
            case LLVMAtomicRMW -> List.of(atomics.modify(user, in.get(0), in.get(1)));
            case LLVMAtomicCmpXchg -> atomics.compareAndSwap(user, in.get(0), in.get(1), in.get(2));
            case LLVMStore -> {
                atomics.store(user, in.get(1), in.get(0));
                yield List.of();
            }
            default -> {
                atomics.fence(user);
                yield List.of();
            }
        };
    }

    private List<Value> member(LLVMValueRef user, List<List<Value>> in, int count) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, 0));
        int first = 0;
        for (int level = 0; level < LLVMGetNumIndices(user); level++) {
            int index = LLVMGetIndices(user).get(level);
            for (int i = 0; i < index; i++) {
                first += types.parts(Types.member(type, i)).size();
            }
            type = Types.member(type, index);
        }
        if (in.size() == 1) {
            return in.getFirst().subList(first, first + count);
        }
        List<Value> scalars = new ArrayList<>(in.getFirst());
        Collections.copy(scalars.subList(first, count), in.getLast());
        return scalars;
    }

    private List<Value> element(LLVMValueRef user, List<List<Value>> in) {
        LLVMValueRef index = LLVMGetOperand(user, in.size() - 1);
        boolean known = Variables.isNumber(index);
        boolean inserts = in.size() == 3;
        List<Value> lanes = new ArrayList<>(in.getFirst());
        Value found = lanes.getFirst();
        for (int i = 0; i < lanes.size(); i++) {
            if (known && Variables.bitsOf(index) != i) {
                continue;
            }
            Value then = inserts ? in.get(1).getFirst() : lanes.get(i);
            if (!known) {
                Value here = code.test(Op.IEqual, integers.extend(in.getLast().getFirst(), I64, false), i);
                then = code.select(here, then, inserts ? lanes.get(i) : found);
            }
            found = then;
            lanes.set(i, then);
        }
        return inserts ? lanes : List.of(found);
    }
}
