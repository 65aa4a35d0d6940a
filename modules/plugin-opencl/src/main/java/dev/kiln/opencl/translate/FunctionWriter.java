package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I32;
import static dev.kiln.opencl.spirv.Scalar.I8;
import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Instruction;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Spirv;
import dev.kiln.opencl.spirv.Storage;
import dev.kiln.opencl.spirv.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Writes one function: its parameters, blocks and calls. */
final class FunctionWriter {
    private static final int MAX_PARAMETERS = 255;

    private final LLVMValueRef function;
    private final Spirv module;
    private final Types types;
    private final Function<LLVMValueRef, Written> callees;
    private final Code code;
    private final Expressions values;
    private final Map<LLVMBasicBlockRef, Id> labels = new HashMap<>();
    private final Map<LLVMValueRef, List<Code.Phi>> phis = new HashMap<>();
    private long calleesStack;

    record Written(Id id, long stackBytes) {}

    /** @param callees writes a function that this one calls, unless that has been done */
    FunctionWriter(
            LLVMValueRef function,
            Spirv module,
            Types types,
            Variables variables,
            Function<LLVMValueRef, Written> callees) {
        this.function = function;
        this.module = module;
        this.types = types;
        this.callees = callees;
        code = new Code(module);
        values = new Expressions(code, types, variables);
    }

    Written write() {
        List<Instruction> head = new ArrayList<>();
        for (int i = 0; i < LLVMCountParams(function); i++) {
            parameter(i, head);
        }
        if (head.size() > MAX_PARAMETERS) {
            throw new Unsupported(
                    "over " + MAX_PARAMETERS + " numbers and pointers as parameters", "Pass some in a buffer");
        }
        Id result = resultType(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
        List<Id> signature = new ArrayList<>(List.of(result));
        head.forEach(parameter -> signature.add(requireNonNull(parameter.type())));
        Id id = module.newId();
        head.addFirst(new Instruction(
                Op.Function,
                result,
                id,
                attribute(-1, "noinline") == null ? Enumerant.NONE : Enumerant.DONT_INLINE,
                module.type(Op.TypeFunction, signature.toArray())));
        List<LLVMBasicBlockRef> blocks = inOrder();
        for (LLVMBasicBlockRef block : blocks) {
            if (!block.equals(blocks.getFirst())) {
                code.startBlock(label(block));
            }
            for (var next = LLVMGetFirstInstruction(block); next != null; next = LLVMGetNextInstruction(next)) {
                instruction(next);
            }
        }
        code.finish(head);
        return new Written(id, values.stackBytes + calleesStack);
    }

    private void parameter(int index, List<Instruction> head) {
        LLVMValueRef parameter = LLVMGetParam(function, index);
        List<Value> scalars = new ArrayList<>();
        for (Types.Part part : types.parts(LLVMTypeOf(parameter))) {
            var value = new Value(module.newId(), part.type());
            Id pointee = SpirvWriter.isKernel(function) ? pointee(index, value) : null;
            Id type = pointee == null
                    ? module.type(part.type())
                    : module.pointer(part.type().storage(), pointee);
            head.add(new Instruction(Op.FunctionParameter, type, value.id()));
            scalars.add(pointee == null ? value : code.emit(Op.Bitcast, part.type(), value));
        }
        values.define(parameter, scalars);
    }

    /** A driver takes a struct's size, and the alignment of dynamic shared memory, from what the parameter points to. */
    private @Nullable Id pointee(int index, Value parameter) {
        LLVMAttributeRef byValue = attribute(index + 1, "byval");
        if (byValue != null) {
            module.decorate(parameter, Enumerant.PARAMETER_ATTRIBUTE, Enumerant.BY_VALUE);
            return module.type(Op.TypeStruct, module.array(I8, types.bytes(LLVMGetTypeAttributeValue(byValue))));
        }
        return parameter.type().storage() == Storage.Workgroup ? module.type(Op.TypeVector, module.type(I32), 4) : null;
    }

    private @Nullable LLVMAttributeRef attribute(int place, String name) {
        return LLVMGetEnumAttributeAtIndex(function, place, LLVMGetEnumAttributeKindForName(name, name.length()));
    }

    private Id resultType(LLVMTypeRef type) {
        Object[] members =
                types.parts(type).stream().map(part -> module.type(part.type())).toArray();
        return members.length == 1
                ? (Id) members[0]
                : module.type(members.length == 0 ? Op.TypeVoid : Op.TypeStruct, members);
    }

    /** Returns the blocks that can be reached, each after those that dominate it. */
    private List<LLVMBasicBlockRef> inOrder() {
        record Visit(LLVMBasicBlockRef block, Iterator<LLVMBasicBlockRef> next) {
            Visit(LLVMBasicBlockRef block) {
                this(block, successors(block).reversed().iterator());
            }
        }
        List<LLVMBasicBlockRef> finished = new ArrayList<>();
        Set<LLVMBasicBlockRef> seen = new HashSet<>();
        Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(LLVMGetEntryBasicBlock(function))));
        while (!path.isEmpty()) {
            if (path.getFirst().next().hasNext()) {
                LLVMBasicBlockRef next = path.getFirst().next().next();
                if (seen.add(next)) {
                    path.push(new Visit(next));
                }
            } else {
                finished.add(path.pop().block());
            }
        }
        return finished.reversed();
    }

    private static List<LLVMBasicBlockRef> successors(LLVMBasicBlockRef block) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        return IntStream.range(0, LLVMGetNumSuccessors(branch))
                .mapToObj(i -> LLVMGetSuccessor(branch, i))
                .distinct()
                .toList();
    }

    private Id label(LLVMBasicBlockRef block) {
        return labels.computeIfAbsent(block, _ -> module.newId());
    }

    private void instruction(LLVMValueRef instruction) {
        int opcode = LLVMGetInstructionOpcode(instruction);
        switch (opcode) {
            case LLVMPHI -> {
                phisOf(instruction).forEach(code::place);
                values.define(
                        instruction,
                        phisOf(instruction).stream().map(Code.Phi::value).toList());
            }
            case LLVMBr -> branch(instruction);
            case LLVMRet ->
                leave(LLVMGetNumOperands(instruction) == 0 ? List.of() : values.of(LLVMGetOperand(instruction, 0)));
            case LLVMUnreachable -> {
                LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
                leave(types.parts(result).stream()
                        .map(part -> code.constant(part.type(), 0))
                        .toList());
            }
            case LLVMCall -> values.define(instruction, call(instruction));
            default -> {
                if (LLVMIsATerminatorInst(instruction) != null) {
                    throw Unsupported.of(instruction);
                }
                values.define(instruction, values.compute(opcode, instruction));
            }
        }
    }

    private List<Code.Phi> phisOf(LLVMValueRef phi) {
        return phis.computeIfAbsent(
                phi,
                _ -> types.parts(LLVMTypeOf(phi)).stream()
                        .map(part -> code.newPhi(part.type()))
                        .toList());
    }

    private void branch(LLVMValueRef branch) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(branch);
        List<LLVMBasicBlockRef> targets = successors(from);
        for (LLVMBasicBlockRef target : targets) {
            for (var phi = LLVMGetFirstInstruction(target);
                    LLVMIsAPHINode(phi) != null;
                    phi = LLVMGetNextInstruction(phi)) {
                int edge = 0;
                while (!LLVMGetIncomingBlock(phi, edge).equals(from)) {
                    edge++;
                }
                Iterator<Value> incoming =
                        values.of(LLVMGetIncomingValue(phi, edge)).iterator();
                phisOf(phi).forEach(scalar -> code.feed(scalar, incoming.next()));
            }
        }
        if (targets.size() == 1) {
            code.effect(Op.Branch, label(targets.getFirst()));
        } else {
            Value condition = values.of(LLVMGetCondition(branch)).getFirst();
            code.effect(Op.BranchConditional, condition, label(targets.getFirst()), label(targets.getLast()));
        }
    }

    private void leave(List<Value> scalars) {
        if (scalars.isEmpty()) {
            code.effect(Op.Return);
            return;
        }
        Id result = scalars.getFirst().id();
        if (scalars.size() > 1) {
            Id type = resultType(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
            result = code.emit(Op.Undef, type);
            for (int i = 0; i < scalars.size(); i++) {
                result = code.emit(Op.CompositeInsert, type, scalars.get(i), result, i);
            }
        }
        code.effect(Op.ReturnValue, result);
    }

    private List<Value> call(LLVMValueRef call) {
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
        if (callee == null || LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) != 0) {
            throw Unsupported.of(call);
        } else if (LLVMIsDeclaration(callee) != 0) {
            String name = Types.name(callee);
            return Intrinsics.isHint(name) ? values.of(LLVMGetUndef(LLVMTypeOf(call))) : values.intrinsic(call, name);
        }
        Written written = callees.apply(callee);
        calleesStack = Math.max(calleesStack, written.stackBytes());
        List<Object> operands = new ArrayList<>(List.of(written.id()));
        values.operands(call, LLVMGetNumArgOperands(call)).forEach(operands::addAll);
        Id result = code.emit(Op.FunctionCall, resultType(LLVMTypeOf(call)), operands.toArray());
        List<Types.Part> parts = types.parts(LLVMTypeOf(call));
        return parts.size() == 1
                ? List.of(new Value(result, parts.getFirst().type()))
                : IntStream.range(0, parts.size())
                        .mapToObj(
                                i -> code.emit(Op.CompositeExtract, parts.get(i).type(), result, i))
                        .toList();
    }
}
