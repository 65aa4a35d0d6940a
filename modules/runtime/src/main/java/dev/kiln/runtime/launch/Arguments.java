package dev.kiln.runtime.launch;

import static dev.kiln.target.ElementType.I1;
import static dev.kiln.target.ElementType.I32;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.kiln.gpu.View;
import dev.kiln.gpu.View2D;
import dev.kiln.gpu.View3D;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.MemRefType;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.ValueShape;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One launch's arguments, checked and packed as they are set. The layout is data, so no signature needs code. */
final class Arguments {
    final byte[] bytes;
    final @Nullable BufferView[] buffers;

    /** Null until a tensor map is set. The slot's buffer is then the map's descriptor. */
    @Nullable
    TensorMapView @Nullable [] maps;

    /** Null unless objects were taken apart. Then it has the index at which each of the user's arguments starts. */
    int @Nullable [] starts;

    private final Entrypoint entry;
    private final int captured;

    /** Takes the values that a lambda captured, and expects the caller to set {@code given} more. */
    Arguments(Entrypoint entry, Object[] captures, int given) {
        this.entry = entry;
        captured = captures.length;
        int expected = entry.parameters.length - captured;
        if (given != expected) {
            throw new IllegalArgumentException(entry.signature + " takes " + expected + " argument"
                    + (expected == 1 ? "" : "s") + (captured > 0 ? " after those that its lambda captured" : "")
                    + ", not " + given
                    + (entry.shapes.stream().anyMatch(ValueShape::isFixed) ? ". Leave out those that are fixed" : ""));
        }
        bytes = new byte[entry.signature.argumentBytes()];
        buffers = new BufferView[entry.parameters.length];
        for (int i = 0; i < captured; i++) {
            set(i, captures[i]);
        }
    }

    /** Copies all of another launch's. */
    Arguments(Arguments from) {
        entry = from.entry;
        captured = from.captured;
        bytes = from.bytes.clone();
        buffers = from.buffers.clone();
        maps = from.maps == null ? null : from.maps.clone();
        starts = from.starts;
    }

    /** Turns a caller's index, which does not count captured values, into a parameter's. */
    int slot(int index) {
        return captured + Objects.checkIndex(index, buffers.length - captured);
    }

    void set(int slot, @Nullable Object value) {
        if (value == null) {
            throw mismatch(slot, "null", entry.javaTypes == null ? null : entry.javaTypes.remedyForNull(slot));
        }
        if (value instanceof BufferView buffer) {
            setBuffer(slot, buffer);
            return;
        }
        if (value instanceof TensorMapView map) {
            setTensorMap(slot, map);
            return;
        }
        ElementType type = Scalars.typeOf(value);
        if (type != null) {
            setScalar(slot, type, Scalars.bitsOf(value));
        } else if (value instanceof byte[]) {
            setAggregate(slot, value); // Asking whether it is a view would load their classes.
        } else if (value instanceof View || value instanceof View2D || value instanceof View3D) {
            setBuffer(slot, BufferBacking.behind(value));
        } else {
            setAggregate(slot, value);
        }
        if (entry.javaTypes != null) {
            entry.javaTypes.checkClass(slot, value);
        }
    }

    void setScalar(int slot, ElementType type, long bits) {
        Parameter parameter = entry.parameters[slot];
        ElementType wanted = entry.types[slot];
        boolean fits = wanted == null
                ? parameter.fields().isEmpty() && parameter.size() == type.size()
                : Scalars.fills(type, wanted) && (wanted != I1 || bits >>> 1 == 0);
        if (parameter.role() != Parameter.Role.VALUE || !fits) {
            throw mismatch(slot, "an " + type + " scalar", null);
        }
        checkOrdinal(slot, 0, bits);
        Bytes.put(bytes, entry.offsets[slot], type.size(), bits);
        hold(slot, null);
    }

    private void checkOrdinal(int slot, int scalar, long value) {
        String problem = entry.javaTypes == null ? null : entry.javaTypes.problemWith(slot, scalar, value);
        if (problem != null) {
            throw new IllegalArgumentException(name(slot) + " of " + entry.signature + ": " + problem);
        }
    }

    private void checkOrdinals(int slot, byte[] struct) {
        DataLayout layout = entry.parameters[slot].layout().orElse(null);
        for (int i = 0; layout != null && i < layout.scalars().size(); i++) {
            if (layout.scalars().get(i) == I32) {
                checkOrdinal(
                        slot, i, ByteBuffer.wrap(struct).order(LITTLE_ENDIAN).getInt(layout.offset(i)));
            }
        }
    }

    private void setAggregate(int slot, Object value) {
        Parameter parameter = entry.parameters[slot];
        boolean aggregate = parameter.role() == Parameter.Role.VALUE && entry.types[slot] == null;
        byte[] packed = null;
        if (aggregate && value instanceof Record record) {
            packed = Records.pack(record, parameter, entry.isJava());
        } else if (aggregate && value instanceof MemorySegment segment && segment.byteSize() == parameter.size()) {
            packed = segment.toArray(JAVA_BYTE);
        } else if (aggregate && value instanceof byte[] raw) {
            packed = raw;
        }
        if (packed == null || packed.length != parameter.size()) {
            throw mismatch(slot, describe(value), null);
        }
        if (entry.javaTypes != null) {
            checkOrdinals(slot, packed);
        }
        System.arraycopy(packed, 0, bytes, entry.offsets[slot], packed.length);
        hold(slot, null);
    }

    private static String describe(Object value) {
        return switch (value) {
            case Record record -> Records.describe(record);
            case MemorySegment segment -> "a MemorySegment of " + segment.byteSize() + " bytes";
            case byte[] raw -> "a byte[] of " + raw.length + " bytes";
            default -> Dissection.describe(value.getClass());
        };
    }

    private void setBuffer(int slot, BufferView buffer) {
        entry.module.device().checkOwns(buffer.resource.device(), "buffer");
        buffer.checkOpen();
        String problem = problemWith(slot, buffer);
        if (problem != null) {
            throw mismatch(slot, "a buffer " + buffer, problem);
        }
        Parameter.Role role = entry.parameters[slot].role();
        MemRefType memRef = entry.memRefs[slot];
        int at = entry.offsets[slot];
        if (memRef != null) {
            MemRefs.write(memRef, buffer, role == Parameter.Role.BARE_MEMREF, bytes, at);
        } else {
            Bytes.put(bytes, at, Long.BYTES, buffer.firstAddress());
            if (role == Parameter.Role.ARRAY || role == Parameter.Role.VIEW) {
                Bytes.put(bytes, at + Long.BYTES, Long.BYTES, buffer.shape.length);
            }
        }
        hold(slot, buffer);
    }

    private void setTensorMap(int slot, TensorMapView map) {
        entry.module.device().checkOwns(map.tensor.resource.device(), "tensor map");
        map.checkOpen();
        Parameter parameter = entry.parameters[slot];
        if (parameter.role() == Parameter.Role.POINTER || mayBePointer(slot)) {
            Bytes.put(bytes, entry.offsets[slot], Long.BYTES, map.descriptor.firstAddress());
        } else if (parameter.role() == Parameter.Role.VALUE && parameter.size() == map.bytes.length) {
            System.arraycopy(map.bytes, 0, bytes, entry.offsets[slot], map.bytes.length);
        } else {
            throw mismatch(slot, "a tensor map of " + map, null);
        }
        hold(slot, map.descriptor);
        if (maps == null) {
            maps = new TensorMapView[buffers.length];
        }
        maps[slot] = map;
    }

    /** Takes an argument from a launch of another copy of the kernel, where it was checked. */
    void copy(int slot, Arguments from, int fromSlot) {
        int size = entry.parameters[slot].size();
        System.arraycopy(from.bytes, from.entry.offsets[fromSlot], bytes, entry.offsets[slot], size);
        hold(slot, from.buffers[fromSlot]);
    }

    private void hold(int slot, @Nullable BufferView buffer) {
        buffers[slot] = buffer;
        if (maps != null) {
            maps[slot] = null;
        }
    }

    /** Finished code may not say which of its 8-byte values are pointers. */
    private boolean mayBePointer(int slot) {
        Parameter parameter = entry.parameters[slot];
        return parameter.role() == Parameter.Role.VALUE
                && entry.types[slot] == null
                && parameter.fields().isEmpty()
                && parameter.size() == Long.BYTES;
    }

    private @Nullable String problemWith(int slot, BufferView buffer) {
        Parameter parameter = entry.parameters[slot];
        Parameter.Role role = parameter.role();
        ElementType wanted = entry.types[slot];
        MemRefType memRef = entry.memRefs[slot];
        if (role == Parameter.Role.VALUE) {
            return mayBePointer(slot) ? null : remedy(parameter);
        } else if (wanted != null && !Scalars.holds(buffer.type, wanted)) {
            return "the elements must be " + wanted
                    + (wanted.layout().isEmpty() ? "" : ". If they are laid out so, pass buffer.as(...) of that class");
        } else if (memRef != null) {
            return MemRefs.check(memRef, buffer.shape);
        } else if (role != Parameter.Role.POINTER && !buffer.shape.contiguous) {
            return "the elements must be contiguous";
        } else if (role == Parameter.Role.ARRAY && buffer.shape.length > Integer.MAX_VALUE) {
            return "an array has fewer than 2^31 elements. Pass a slice, or declare a long-indexed view";
        }
        return null;
    }

    private IllegalArgumentException mismatch(int slot, String given, @Nullable String problem) {
        Parameter parameter = entry.parameters[slot];
        return new IllegalArgumentException(name(slot) + " of " + entry.signature + " is " + given
                + ", but the parameter is " + parameter + ": " + (problem == null ? remedy(parameter) : problem));
    }

    private String name(int slot) {
        int index = slot - captured;
        if (index < 0) {
            return "captured value " + slot;
        }
        int argument = 0;
        while (starts != null && starts[argument + 1] <= index) {
            argument++;
        }
        return "argument " + (starts == null ? index : argument);
    }

    private static String remedy(Parameter parameter) {
        ElementType type = parameter.type().orElse(null);
        if (parameter.role() != Parameter.Role.VALUE) {
            return "pass a Buffer, from Device.upload, allocate or wrap";
        } else if (type == null) {
            return "pass a "
                    + (parameter.fields().isEmpty()
                            ? "scalar, record or byte[]"
                            : "record with those fields, or a byte[]")
                    + " of " + parameter.size() + " bytes";
        }
        return switch (type.toString()) {
            case "i1" -> "pass a boolean";
            case "i8" -> "pass a byte";
            case "i16" -> "pass a short or a char";
            case "i32" -> "pass an int";
            case "i64" -> "pass a long";
            case "f32" -> "pass a float";
            case "f64" -> "pass a double";
            default -> "pass its bits in a short";
        };
    }
}
