package dev.kiln.opencl.spirv;

import static dev.kiln.opencl.spirv.Scalar.BOOL;
import static dev.kiln.opencl.spirv.Scalar.F32;
import static dev.kiln.opencl.spirv.Scalar.I64;
import static dev.kiln.opencl.spirv.Scalar.I8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A module for OpenCL, with its sections in the order that the format prescribes. */
public final class Spirv {
    private static final int MAGIC = 0x07230203;

    private final Set<Capability> capabilities = EnumSet.of(Capability.Addresses, Capability.Kernel);
    private final List<Instruction> entryPoints = new ArrayList<>();
    private final List<Instruction> modes = new ArrayList<>();
    private final List<Instruction> decorations = new ArrayList<>();
    private final List<Instruction> declarations = new ArrayList<>();
    private final List<Instruction> functions = new ArrayList<>();
    private final Map<List<Object>, Id> declared = new HashMap<>();
    private final Map<Scalar, Id> types = new HashMap<>();
    private final Map<Enumerant, Id> builtIns = new LinkedHashMap<>();
    private int ids;

    /** OpenCL's built-in functions. */
    final Id library = newId();

    public Id newId() {
        return new Id(++ids);
    }

    public void need(Capability capability) {
        capabilities.add(capability);
    }

    public Set<Capability> capabilities() {
        return Collections.unmodifiableSet(capabilities);
    }

    /** Returns a type, which is declared only once. */
    public Id type(Op op, Object... operands) {
        return once(List.of(op, List.of(operands)), op, null, operands);
    }

    public Id type(Scalar scalar) {
        Id known = types.get(scalar);
        if (known == null) {
            known = declare(scalar);
            types.put(scalar, known);
        }
        return known;
    }

    private Id declare(Scalar scalar) {
        if (scalar.kind() == Scalar.Kind.POINTER) {
            return pointer(scalar.storage(), type(I8));
        } else if (scalar.equals(BOOL)) {
            return type(Op.TypeBool);
        }
        int bits = scalar.holder().bits();
        boolean real = scalar.kind() == Scalar.Kind.FLOAT;
        switch (bits) {
            case 8 -> need(Capability.Int8);
            case 16 -> need(Capability.Int16);
            case 64 -> need(real ? Capability.Float64 : Capability.Int64);
            default -> {}
        }
        return real ? type(Op.TypeFloat, bits) : type(Op.TypeInt, bits, 0);
    }

    public Id pointer(Storage storage, Id pointee) {
        if (storage == Storage.Generic) {
            need(Capability.GenericPointer);
        }
        return type(Op.TypePointer, storage.operand(), pointee);
    }

    public Id array(Scalar element, long length) {
        return type(
                Op.TypeArray, type(element), constant(I64, Math.max(length, 1)).id());
    }

    /** Returns a number with these bits, or the null pointer. */
    public Value constant(Scalar scalar, long anyBits) {
        long bits = anyBits & scalar.mask();
        Id type = type(scalar);
        List<Object> key = List.of(type, bits);
        if (scalar.kind() == Scalar.Kind.POINTER) {
            return new Value(zero(type), scalar);
        } else if (scalar.equals(BOOL)) {
            return new Value(once(key, bits == 0 ? Op.ConstantFalse : Op.ConstantTrue, type), scalar);
        }
        Object literal;
        if (scalar.kind() == Scalar.Kind.FLOAT) {
            literal = scalar.equals(F32) ? (Object) Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        } else {
            literal = scalar.bits() <= Integer.SIZE ? (Object) (int) bits : bits;
        }
        return new Value(once(key, Op.Constant, type, literal), scalar);
    }

    public Id zero(Id type) {
        return once(List.of(Op.ConstantNull, type), Op.ConstantNull, type);
    }

    private Id once(List<Object> key, Op op, @Nullable Id type, Object... operands) {
        return declared.computeIfAbsent(key, _ -> declare(op, type, operands));
    }

    /** Declares a constant or a variable. */
    public Id declare(Op op, @Nullable Id type, Object... operands) {
        Id id = newId();
        declarations.add(new Instruction(op, type, id, operands));
        return id;
    }

    public void decorate(Object... targetAndDecoration) {
        decorations.add(new Instruction(Op.Decorate, null, null, targetAndDecoration));
    }

    /** Returns the variable that holds an index for each axis. */
    public Id builtIn(Enumerant which, Id type) {
        return builtIns.computeIfAbsent(which, _ -> {
            Id variable = declare(Op.Variable, pointer(Storage.Input, type), Storage.Input.operand());
            decorate(variable, Enumerant.BUILT_IN, which);
            decorate(variable, Enumerant.CONSTANT);
            return variable;
        });
    }

    public void add(List<Instruction> function) {
        functions.addAll(function);
    }

    /** Makes a function a kernel. It comes after every function has been added, since it lists the built-ins. */
    public void entryPoint(Id function, String name) {
        var entry = new Instruction(Op.EntryPoint, null, null, new Enumerant("Kernel", 6), function, name);
        entry.operands().addAll(builtIns.values());
        entryPoints.add(entry);
    }

    public void executionMode(Object... functionAndMode) {
        modes.add(new Instruction(Op.ExecutionMode, null, null, functionAndMode));
    }

    /** Returns the N of the oldest version, 1.N, that has what the module uses. */
    public int minorVersion() {
        return capabilities.contains(Capability.SubgroupDispatch) ? 3 : 0;
    }

    private List<Instruction> instructions() {
        List<Instruction> all = new ArrayList<>();
        for (Capability capability : capabilities) {
            all.add(new Instruction(Op.Capability, null, null, new Enumerant(capability.name(), capability.code)));
        }
        all.add(new Instruction(Op.ExtInstImport, null, library, "OpenCL.std"));
        all.add(new Instruction(
                Op.MemoryModel, null, null, new Enumerant("Physical64", 2), new Enumerant("OpenCL", 2)));
        List.of(entryPoints, modes, decorations, declarations, functions).forEach(all::addAll);
        return all;
    }

    public byte[] binary() {
        var out = new ByteArrayOutputStream();
        Instruction.write(out, MAGIC, 1 << 16 | minorVersion() << 8, 0, ids + 1, 0);
        instructions().forEach(instruction -> instruction.write(out));
        return out.toByteArray();
    }

    public String text() {
        var text = new StringBuilder("; SPIR-V\n; Version: 1." + minorVersion() + "\n");
        instructions().forEach(instruction -> text.append(instruction).append('\n'));
        return text.toString();
    }
}
