package dev.kiln.target;

import dev.kiln.target.portable.TensorMapLayout;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a kernel as its caller sees it: a role, a size, an alignment and perhaps a type. A memref or an
 * array is one parameter here, though it is several in the machine code. Immutable.
 */
public final class Parameter {
    private static final int WORD = 8;
    private static final int MAX_SIZE = DataLayout.MAX_SIZE;

    /** What a parameter's bytes mean. Compare with {@code ==}; more may be added. */
    public static final class Role {
        /** A scalar, a struct, or bytes of unknown type, passed by value. */
        public static final Role VALUE = new Role("value");
        /** A device address. */
        public static final Role POINTER = new Role("pointer");
        /** Allocated address, aligned address, offset, sizes and strides, 8 bytes each. */
        public static final Role MEMREF = new Role("memref");
        /** The aligned address of a static memref. The kernel adds the offset. */
        public static final Role BARE_MEMREF = new Role("bare-memref");
        /** An address and a 64-bit length, which fits an {@code int}: a Java array. */
        public static final Role ARRAY = new Role("array");
        /** An address and a 64-bit length: a {@code long}-indexed view. */
        public static final Role VIEW = new Role("view");
        /** The address of the fault record that {@link KernelAbi} describes. The runtime passes it, not the user. */
        public static final Role FAULT = new Role("fault");
        /** Where a shared array starts in dynamic shared memory, in 8 bytes. The runtime passes it, not the user. */
        public static final Role SHARED_OFFSET = new Role("shared_offset");
        /** A descriptor for copying tiles of another argument, in 192 bytes. The runtime passes it, not the user. */
        public static final Role TENSOR_MAP = new Role("tensor_map");

        private final String name;

        private Role(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private final Role role;
    private final int size;
    private final int alignment;
    private final @Nullable ElementType type;
    private final @Nullable DataLayout layout;
    private final List<ElementType> fields;
    private final @Nullable MemRefType memRef;
    private final boolean readOnly;

    private Parameter(Role role, int size, int alignment, @Nullable ElementType type) {
        this(role, size, alignment, type, null, null, false);
    }

    private Parameter(
            Role role,
            int size,
            int alignment,
            @Nullable ElementType type,
            @Nullable DataLayout layout,
            @Nullable MemRefType memRef,
            boolean readOnly) {
        this.role = role;
        this.size = size;
        this.alignment = alignment;
        this.type = type;
        this.layout = layout;
        fields = layout != null && layout.isAsIfFlat() ? layout.scalars() : List.of();
        this.memRef = memRef;
        this.readOnly = readOnly;
    }

    /** Creates a scalar, written as its type: {@code f32}. */
    public static Parameter scalar(ElementType type) {
        return type.layout().isPresent()
                ? of(type.layout().get())
                : new Parameter(Role.VALUE, type.size(), type.size(), type);
    }

    /** Creates a struct of scalars with C's layout: {@code struct<i32, f64>}. */
    public static Parameter struct(List<ElementType> fields) {
        return of(DataLayout.ofScalars(fields));
    }

    /**
     * Creates a value with any layout: {@code struct<i8, struct<i8, f64>>}, {@code vector<4xf32>}. Nesting that changes
     * nothing is dropped.
     */
    public static Parameter of(DataLayout layout) {
        if (layout.isScalar()) {
            return scalar(layout.scalars().getFirst());
        }
        if (layout.size() == 0) {
            throw new IllegalArgumentException("a struct needs between 1 and " + MAX_SIZE + " bytes, not 0");
        }
        DataLayout simplest = layout.isAsIfFlat() ? layout.flattened() : layout;
        return new Parameter(Role.VALUE, layout.size(), layout.alignment(), null, simplest, null, false);
    }

    /** Creates a value of unknown type, which any argument of its size fills: {@code bytes<32, 16>}. */
    public static Parameter bytes(int size, int alignment) {
        if (size < 0 || size > MAX_SIZE || Integer.bitCount(alignment) != 1 || alignment < 0 || alignment > 4096) {
            throw new IllegalArgumentException("no parameter has size " + size + " and alignment " + alignment);
        }
        return new Parameter(Role.VALUE, size, alignment, null);
    }

    /** Creates a pointer to anything: {@code ptr}. */
    public static Parameter pointer() {
        return new Parameter(Role.POINTER, WORD, WORD, null);
    }

    /** Creates a pointer to one type: {@code ptr<f32>}. */
    public static Parameter pointer(ElementType element) {
        return new Parameter(Role.POINTER, WORD, WORD, Objects.requireNonNull(element));
    }

    /** Creates a Java array: {@code array<f32>}. */
    public static Parameter array(ElementType element) {
        return new Parameter(Role.ARRAY, 2 * WORD, WORD, Objects.requireNonNull(element));
    }

    /** Creates a {@code long}-indexed view: {@code view<f32>}. */
    public static Parameter view(ElementType element) {
        return new Parameter(Role.VIEW, 2 * WORD, WORD, Objects.requireNonNull(element));
    }

    /** Creates a memref that is passed as its descriptor: {@code memref<?xf32>}. */
    public static Parameter memRef(MemRefType type) {
        int size = WORD * (3 + 2 * type.rank());
        return new Parameter(Role.MEMREF, size, WORD, type.elementType(), null, type, false);
    }

    /** Creates a static memref that is passed as one pointer: {@code bare memref<4x8xf32>}. */
    public static Parameter bareMemRef(MemRefType type) {
        if (!type.isStatic()) {
            throw new IllegalArgumentException(type + " is not static, so one pointer cannot stand for it");
        }
        return new Parameter(Role.BARE_MEMREF, WORD, WORD, type.elementType(), null, type, false);
    }

    /** Creates the hidden pointer to the fault record: {@code fault}. */
    public static Parameter fault() {
        return new Parameter(Role.FAULT, WORD, WORD, null);
    }

    /** Creates the hidden offset of a shared array that {@link KernelAbi} describes: {@code shared_offset}. */
    public static Parameter sharedOffset() {
        return new Parameter(Role.SHARED_OFFSET, WORD, WORD, null);
    }

    /** Creates the hidden tensor map that {@link KernelAbi} describes: {@code tensor_map}. */
    public static Parameter tensorMap() {
        return new Parameter(Role.TENSOR_MAP, TensorMapLayout.BYTES, TensorMapLayout.ALIGNMENT, null);
    }

    /**
     * Reads parameters separated by commas, each written as its factory method shows and perhaps after
     * {@code readonly}: {@code "i64, readonly ptr<f32>, memref<4x?xf32, strided<[?, 1], offset: 2>>"}.
     *
     * @throws IllegalArgumentException if the text is malformed
     */
    public static List<Parameter> parseList(String text) {
        return SignatureSyntax.parse(text);
    }

    /** Returns this parameter marked as memory that the kernel does not write through it. */
    public Parameter asReadOnly() {
        return new Parameter(role, size, alignment, type, layout, memRef, true);
    }

    /** Returns the role. */
    public Role role() {
        return role;
    }

    /** Returns the number of bytes in the packed arguments. */
    public int size() {
        return size;
    }

    /** Returns the alignment in the packed arguments. */
    public int alignment() {
        return alignment;
    }

    /** Returns the type of a scalar, or of the elements that the parameter points to. */
    public Optional<ElementType> type() {
        return Optional.ofNullable(type);
    }

    /** Returns the layout of a struct or a vector. */
    public Optional<DataLayout> layout() {
        return Optional.ofNullable(layout);
    }

    /** Returns the fields of a struct of scalars, else nothing. */
    public List<ElementType> fields() {
        return fields;
    }

    /** Returns the type of a memref, bare or not. */
    public Optional<MemRefType> memRef() {
        return Optional.ofNullable(memRef);
    }

    /** Returns whether the kernel is known not to write through this parameter. */
    public boolean isReadOnly() {
        return readOnly;
    }

    /** Returns how many parameters this is in LLVM IR and in the machine code. */
    public int nativeCount() {
        return role == Role.VALUE || role == Role.TENSOR_MAP ? 1 : size / WORD;
    }

    Parameter nativePart(int index) {
        if (role == Role.VALUE) {
            return this;
        } else if (role == Role.TENSOR_MAP) {
            return bytes(size, alignment);
        }
        int pointers = role == Role.MEMREF ? 2 : role == Role.SHARED_OFFSET ? 0 : 1;
        return index < pointers ? pointer() : scalar(ElementType.I64);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Parameter that
                && role == that.role
                && size == that.size
                && alignment == that.alignment
                && type == that.type
                && Objects.equals(layout, that.layout)
                && Objects.equals(memRef, that.memRef)
                && readOnly == that.readOnly;
    }

    @Override
    public int hashCode() {
        return Objects.hash(role, size, alignment, type, layout, memRef, readOnly);
    }

    /** Returns the notation that {@link #parseList} reads. */
    @Override
    public String toString() {
        return (readOnly ? "readonly " : "") + typeText();
    }

    private String typeText() {
        if (memRef != null) {
            return (role == Role.BARE_MEMREF ? "bare " : "") + memRef;
        }
        if (role != Role.VALUE) {
            return (role == Role.POINTER ? "ptr" : role.name) + (type == null ? "" : "<" + type + ">");
        }
        if (type != null) {
            return type.toString();
        }
        return layout != null ? layout.toString() : "bytes<" + size + ", " + alignment + ">";
    }
}
