package dev.kiln.target;

import java.util.ArrayList;
import java.util.List;

/** The notation of parameter lists: MLIR's types, and a few of Kiln's own. */
final class SignatureSyntax extends Cursor {
    private SignatureSyntax(String text) {
        super(text);
    }

    static List<Parameter> parse(String text) {
        var in = new SignatureSyntax(text);
        List<Parameter> parameters = new ArrayList<>();
        while (!in.atEnd()) {
            if (!parameters.isEmpty()) {
                in.expect(",");
            }
            parameters.add(in.take("readonly ") ? in.parameter().asReadOnly() : in.parameter());
        }
        return List.copyOf(parameters);
    }

    static ElementType parseElement(String text) {
        var in = new SignatureSyntax(text);
        ElementType type = in.elementType();
        in.expectEnd();
        return type;
    }

    private Parameter parameter() {
        String word = word("!.", "a type");
        return switch (word) {
            case "ptr" -> sees("<") ? Parameter.pointer(element()) : Parameter.pointer();
            case "!llvm.ptr" -> {
                if (take("<")) {
                    number();
                    expect(">");
                }
                yield Parameter.pointer();
            }
            case "array" -> Parameter.array(element());
            case "view" -> Parameter.view(element());
            case "fault" -> Parameter.fault();
            case "shared_offset" -> Parameter.sharedOffset();
            case "tensor_map" -> Parameter.tensorMap();
            case "bytes" -> bytes();
            case "memref" -> Parameter.memRef(memRef());
            case "bare" -> {
                expect("memref");
                yield Parameter.bareMemRef(memRef());
            }
            default -> Parameter.of(value(word, 0));
        };
    }

    private ElementType scalar(String name) {
        try {
            return ElementType.parse(name);
        } catch (IllegalArgumentException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    private ElementType element() {
        expect("<");
        ElementType type = elementType();
        expect(">");
        return type;
    }

    private ElementType elementType() {
        String word = word("", "an element type");
        if (!word.equals("record")) {
            return scalar(word);
        }
        expect("<");
        String name = quoted();
        expect(",");
        DataLayout layout = value(word("", "a struct"), 0);
        expect(">");
        return ElementType.record(name, layout);
    }

    private DataLayout value(String word, int depth) {
        if (depth > DataLayout.MAX_DEPTH) {
            throw error("structs are nested more than " + DataLayout.MAX_DEPTH + " deep");
        }
        return switch (word) {
            case "struct" -> struct(depth);
            case "vector" -> vector();
            default -> DataLayout.scalar(scalar(word));
        };
    }

    private DataLayout struct(int depth) {
        expect("<");
        List<DataLayout> members = new ArrayList<>();
        do {
            members.add(value(word("", "a field's type"), depth + 1));
        } while (take(","));
        expect(">");
        return DataLayout.struct(members);
    }

    private DataLayout vector() {
        expect("<");
        int length = Math.clamp(number(), -1, Integer.MAX_VALUE);
        expect("x");
        ElementType type = scalar(word("", "an element type"));
        expect(">");
        return DataLayout.vector(type, length);
    }

    private Parameter bytes() {
        expect("<");
        int size = Math.clamp(number(), -1, Integer.MAX_VALUE);
        expect(",");
        int alignment = Math.clamp(number(), -1, Integer.MAX_VALUE);
        expect(">");
        return Parameter.bytes(size, alignment);
    }

    private MemRefType memRef() {
        expect("<");
        if (sees("*")) {
            throw error("a kernel cannot take an unranked memref");
        }
        List<Long> shape = new ArrayList<>();
        while (sees("?") || seesDigit()) {
            shape.add(extent());
            expect("x");
        }
        MemRefType type = MemRefType.of(elementType(), toArray(shape));
        boolean more = take(",");
        if (more && take("strided")) {
            type = layout(type);
            more = take(",");
        }
        if (more) {
            memorySpace();
        }
        expect(">");
        return type;
    }

    private MemRefType layout(MemRefType type) {
        expect("<");
        expect("[");
        List<Long> strides = new ArrayList<>();
        while (!take("]")) {
            if (!strides.isEmpty()) {
                expect(",");
            }
            strides.add(extent());
        }
        long offset = 0;
        if (take(",")) {
            expect("offset");
            expect(":");
            offset = extent();
        }
        expect(">");
        return type.withLayout(offset, toArray(strides));
    }

    /** The address space is in the IR's pointer type already, and changes nothing for the caller. */
    private void memorySpace() {
        if (take("#gpu.address_space")) {
            expect("<");
            word("", "an address space");
            expect(">");
        } else if (seesDigit()) {
            number();
            if (take(":")) {
                word("", "a type");
            }
        } else {
            throw error("expected strided<...> or an address space");
        }
    }

    private long extent() {
        return take("?") ? MemRefType.DYNAMIC : number();
    }

    private static long[] toArray(List<Long> values) {
        long[] array = new long[values.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = values.get(i);
        }
        return array;
    }

    @Override
    RuntimeException failure(String description) {
        return new IllegalArgumentException(
                "cannot read signature " + description + ". An example: i64, ptr, memref<4x?xf32>");
    }
}
