package dev.kiln.cli.data;

import dev.kiln.target.ElementType;

/**
 * A NumPy element type. A device's integers have no sign, so it matters only to how a buffer is printed and saved.
 *
 * @param kind NumPy's letter: f, i, u for unsigned, or b for bool
 */
record Dtype(char kind, ElementType type) {
    static Dtype of(ElementType type) {
        return new Dtype(type.isFloat() ? 'f' : 'i', type);
    }

    /** Reads a name without its byte order, such as {@code u2}. */
    static Dtype parse(String code) {
        for (ElementType type : Elements.TYPES) {
            String kinds = type == ElementType.BF16 ? "" : type.isFloat() ? "f" : type == ElementType.I8 ? "iub" : "iu";
            for (int i = 0; i < kinds.length(); i++) {
                var dtype = new Dtype(kinds.charAt(i), type);
                if (dtype.code().equals(code)) {
                    return dtype;
                }
            }
        }
        throw new IllegalArgumentException("its dtype '" + code + "' is not supported. Convert it with astype or view"
                + " to bool, an integer type, float16, float32 or float64");
    }

    String code() {
        // NumPy has no bf16, so that is saved as its bits.
        return type == ElementType.BF16 ? "u2" : kind + Integer.toString(type.size());
    }

    /** Writes a value that is given as its sign-extended bits. */
    void append(StringBuilder text, long bits) {
        if (kind == 'u') {
            text.append(Long.toUnsignedString(bits & (-1L >>> (Long.SIZE - Byte.SIZE * type.size()))));
        } else {
            Elements.append(text, type, bits);
        }
    }
}
