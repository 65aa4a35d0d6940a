package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I64;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Instruction;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Spirv;
import dev.kiln.opencl.spirv.Storage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The module's global and shared variables. Each is an array of words, whatever its type. */
final class Variables {
    private final Spirv module;
    private final Types types;
    private final Map<LLVMValueRef, Id> known = new HashMap<>();
    private final Set<LLVMValueRef> started = new HashSet<>();

    Variables(Spirv module, Types types) {
        this.module = module;
        this.types = types;
    }

    Id of(LLVMValueRef variable) {
        Id id = known.get(variable);
        if (id == null) {
            if (!started.add(variable)) {
                throw new Unsupported(
                        Types.name(variable) + ", whose initial value leads back to itself", "Store an index");
            }
            id = declare(variable);
            known.put(variable, id);
        }
        return id;
    }

    private Id declare(LLVMValueRef variable) {
        Storage storage = Types.scalar(LLVMTypeOf(variable)).storage();
        LLVMTypeRef type = LLVMGlobalGetValueType(variable);
        long words = Math.ceilDiv(types.bytes(type), Long.BYTES);
        Id array = module.array(I64, words);
        Id id = storage == Storage.Workgroup
                ? module.declare(Op.Variable, module.pointer(storage, array), storage.operand())
                : module.declare(
                        Op.Variable,
                        module.pointer(storage, array),
                        storage.operand(),
                        initial(variable, array, words));
        module.decorate(
                id,
                Enumerant.ALIGNMENT,
                Math.max(Math.max(LLVMGetAlignment(variable), types.alignment(type)), Long.BYTES));
        if (LLVMIsGlobalConstant(variable) != 0) {
            module.decorate(id, Enumerant.CONSTANT);
        }
        return id;
    }

    private Id initial(LLVMValueRef variable, Id array, long length) {
        LLVMValueRef value = LLVMGetInitializer(variable);
        if (isBlank(value)) {
            return module.zero(array);
        } else if (length > Instruction.MAX_OPERANDS) {
            throw new Unsupported(
                    Types.name(variable) + ", a table of over " + Instruction.MAX_OPERANDS * Long.BYTES + " bytes",
                    "Pass it in a buffer");
        }
        var image = new Image((int) length);
        fill(image, 0, value);
        Object[] words = new Object[(int) length];
        Arrays.setAll(
                words,
                i -> image.addresses.getOrDefault(
                        i, module.constant(I64, image.words[i]).id()));
        return module.declare(
                image.addresses.isEmpty() ? Op.ConstantComposite : Op.SpecConstantComposite, array, words);
    }

    /** A variable's words, and by their index those that only the driver can work out. */
    private static final class Image {
        final long[] words;
        final Map<Integer, Id> addresses = new HashMap<>();

        Image(int length) {
            words = new long[length];
        }
    }

    private void fill(Image image, long bit, LLVMValueRef constant) {
        LLVMTypeRef type = LLVMTypeOf(constant);
        int word = (int) (bit / Long.SIZE);
        int shift = (int) (bit % Long.SIZE);
        if (isBlank(constant)) {
            return;
        } else if (isNumber(constant)) {
            long bits = bitsOf(constant);
            image.words[word] |= bits << shift;
            if (shift + Types.scalar(type).bits() > Long.SIZE) {
                image.words[word + 1] |= bits >>> (Long.SIZE - shift);
            }
        } else if (Types.isComposite(type) && LLVMIsAConstantExpr(constant) == null) {
            for (int i = 0; i < Types.members(type); i++) {
                fill(image, bit + types.bitOf(type, i), LLVMGetAggregateElement(constant, i));
            }
        } else if (shift == 0 && types.bytes(type) == Long.BYTES) {
            image.addresses.put(word, address(constant));
        } else {
            throw new Unsupported("an initial value with an address that is not aligned", "Store an index");
        }
    }

    /** A generic pointer to global memory has the same bits as a global one. */
    private Id address(LLVMValueRef constant) {
        if (LLVMIsAGlobalVariable(constant) != null
                && Types.scalar(LLVMTypeOf(constant)).storage() != Storage.Workgroup) {
            return module.declare(Op.SpecConstantOp, module.type(I64), Op.ConvertPtrToU.operand(), of(constant));
        }
        int opcode = LLVMIsAConstantExpr(constant) == null ? 0 : LLVMGetConstOpcode(constant);
        if (opcode == LLVMAddrSpaceCast || opcode == LLVMPtrToInt) {
            return address(LLVMGetOperand(constant, 0));
        } else if (opcode != LLVMGetElementPtr) {
            throw Unsupported.of(constant);
        }
        LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
        long bytes = types.bytes(type) * LLVMConstIntGetSExtValue(LLVMGetOperand(constant, 1));
        for (int i = 2; i < LLVMGetNumOperands(constant); i++) {
            int index = (int) LLVMConstIntGetSExtValue(LLVMGetOperand(constant, i));
            bytes += types.bitOf(type, index) / Byte.SIZE;
            type = Types.member(type, index);
        }
        Id base = address(LLVMGetOperand(constant, 0));
        return module.declare(
                Op.SpecConstantOp, module.type(I64), Op.IAdd.operand(), base, module.constant(I64, bytes));
    }

    /** Anything serves for an undefined value, and zero leaves the driver's optimiser no licence. */
    static boolean isBlank(LLVMValueRef constant) {
        return LLVMIsUndef(constant) != 0 || LLVMIsNull(constant) != 0;
    }

    static boolean isNumber(LLVMValueRef constant) {
        return !Types.isComposite(LLVMTypeOf(constant))
                && (LLVMIsAConstantInt(constant) != null || LLVMIsAConstantFP(constant) != null);
    }

    static long bitsOf(LLVMValueRef number) {
        LLVMTypeRef type = LLVMTypeOf(number);
        return LLVMConstIntGetZExtValue(LLVMConstBitCast(
                number,
                LLVMIntTypeInContext(
                        LLVMGetTypeContext(type), Types.scalar(type).bits())));
    }
}
