package dev.kiln.object.nvidia;

import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;

/** The declaration of a parameter or of shared memory, such as {@code .align 4 .b8 name[1024]}. */
record PtxVariable(String name, String type, long size, int alignment, boolean array, boolean pointer) {
    private static final String WHAT = "a declaration";
    private static final int MAX_ALIGNMENT = 1 << 20;
    private static final long MAX_SIZE = 1L << 32;

    /** Reads what follows the state space. */
    static PtxVariable read(PtxLexer in) {
        String type = "";
        int lanes = 1;
        long alignment = 0;
        boolean pointer = false;
        while (in.peek().startsWith(".")) {
            String word = in.next();
            if (word.equals(".align")) {
                long stated = in.number(WHAT);
                // After .ptr it describes the memory that is pointed to.
                alignment = pointer ? alignment : stated;
            } else if (word.equals(".ptr")) {
                pointer = true;
            } else if (word.equals(".v2") || word.equals(".v4")) {
                lanes = word.charAt(2) - '0';
            } else if (sizeOf(word) > 0) {
                type = word;
            }
        }
        String name = in.require(WHAT);
        long size = (long) sizeOf(type) * lanes;
        alignment = alignment == 0 ? size : alignment;
        if (size == 0 || !PtxLexer.isName(name) || alignment > MAX_ALIGNMENT || Long.bitCount(alignment) != 1) {
            throw in.invalid("the declaration of '" + PtxLexer.shortened(name) + "' is malformed");
        }
        boolean array = lanes > 1;
        while (in.take("[")) {
            long length = in.peek().equals("]") ? 0 : in.number(WHAT);
            if (length > MAX_SIZE / Math.max(1, size)) {
                throw in.invalid("'" + PtxLexer.shortened(name) + "' is larger than 4 GiB");
            }
            size *= length;
            array = true;
            in.expect("]", WHAT);
        }
        return new PtxVariable(name, type, size, (int) alignment, array, pointer);
    }

    /** Gives a type only where PTX leaves no doubt: a plain 64-bit integer may be an address, and 8 bits a boolean. */
    Parameter toParameter() {
        if (pointer && size == Long.BYTES) {
            return Parameter.pointer();
        }
        ElementType scalar = switch (type) {
            case ".u16", ".s16" -> ElementType.I16;
            case ".u32", ".s32" -> ElementType.I32;
            case ".f16" -> ElementType.F16;
            case ".f32" -> ElementType.F32;
            case ".f64" -> ElementType.F64;
            default -> null;
        };
        return scalar != null && !array && alignment == size
                ? Parameter.scalar(scalar)
                : Parameter.bytes((int) Math.min(size, Integer.MAX_VALUE), alignment);
    }

    private static int sizeOf(String type) {
        return switch (type) {
            case ".b8", ".u8", ".s8", ".pred" -> 1;
            case ".b16", ".u16", ".s16", ".f16", ".bf16" -> 2;
            case ".b32", ".u32", ".s32", ".f32", ".f16x2", ".bf16x2" -> 4;
            case ".b64", ".u64", ".s64", ".f64", ".texref", ".samplerref", ".surfref" -> 8;
            case ".b128" -> 16;
            default -> 0;
        };
    }
}
