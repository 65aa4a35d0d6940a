package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I64;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Storage;
import dev.kiln.opencl.spirv.Value;
import java.util.ArrayList;
import java.util.List;

/** LLVM's conversions. */
record Casts(Code code, Integers integers, Floats floats) {
    Value convert(int opcode, Value value, Scalar to) {
        return switch (opcode) {
            case LLVMTrunc, LLVMZExt, LLVMSExt -> integers.resize(value, to, opcode == LLVMSExt);
            case LLVMFPTrunc, LLVMFPExt -> floats.convert(value, to);
            case LLVMFPToSI, LLVMFPToUI -> floats.toInteger(value, to, opcode == LLVMFPToSI);
            case LLVMSIToFP, LLVMUIToFP -> floats.fromInteger(value, to, opcode == LLVMSIToFP);
            case LLVMPtrToInt -> integers.cut(bits(value), to);
            case LLVMIntToPtr -> fromBits(integers.extend(value, I64, false), to);
            default -> movePointer(value, to);
        };
    }

    private Value movePointer(Value pointer, Scalar to) {
        Scalar generic = Scalar.pointer(Storage.Generic);
        Value anywhere = pointer.type().equals(generic) ? pointer : code.emit(Op.PtrCastToGeneric, generic, pointer);
        return to.equals(generic) ? anywhere : code.emit(Op.GenericCastToPtr, to, anywhere);
    }

    /** Returns any scalar as an integer of its width. */
    Value bits(Value value) {
        return value.type().kind() == Scalar.Kind.POINTER
                ? code.emit(Op.ConvertPtrToU, I64, value)
                : floats.bits(value);
    }

    Value fromBits(Value bits, Scalar type) {
        return type.kind() == Scalar.Kind.POINTER
                ? code.emit(Op.ConvertUToPtr, type, bits)
                : floats.fromBits(bits, type);
    }

    /** Cuts the bits of a vector, or of one scalar, into scalars of another type. */
    List<Value> reinterpret(List<Value> from, Scalar to, int count) {
        int width = from.getFirst().type().bits();
        List<Value> bits = from.stream().map(this::bits).toList();
        Scalar piece = Scalar.integer(to.bits());
        List<Value> result = new ArrayList<>();
        for (int start = 0; result.size() < count; start += to.bits()) {
            List<Value> parts = new ArrayList<>();
            for (int i = start / width; i < bits.size() && i * width < start + to.bits(); i++) {
                int distance = i * width - start;
                Value part = distance < 0 ? integers.apply(Op.ShiftRightLogical, bits.get(i), -distance) : bits.get(i);
                part = integers.resize(part, piece, false);
                parts.add(distance > 0 ? integers.apply(Op.ShiftLeftLogical, part, distance) : part);
            }
            result.add(fromBits(
                    parts.stream()
                            .reduce((a, b) -> integers.apply(Op.BitwiseOr, a, b))
                            .orElseThrow(),
                    to));
        }
        return result;
    }
}
