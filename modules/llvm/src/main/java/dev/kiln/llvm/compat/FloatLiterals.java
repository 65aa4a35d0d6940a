package dev.kiln.llvm.compat;

import java.math.BigDecimal;
import java.util.HexFormat;

/** Turns LLVM 23's floating-point literals into the exact bits that LLVM 20 wants. */
final class FloatLiterals {
    private final int exponentBits;
    private final int fractionBits;

    private FloatLiterals(int exponentBits, int fractionBits) {
        this.exponentBits = exponentBits;
        this.fractionBits = fractionBits;
    }

    /** Rewrites a token that starts like a number, if it is a literal that LLVM 20 would refuse for this type. */
    static void rewrite(Tokens tokens, Edits edits, int token, String type) {
        if (tokens.end(token) - tokens.start(token) < 3) {
            return;
        }
        String text = tokens.text(token);
        String body = text.charAt(0) == '+' || text.charAt(0) == '-' ? text.substring(1) : text;
        boolean hex = body.startsWith("0x");
        boolean decimal = !hex && Tokens.isDigit(body.charAt(0)) && body.indexOf('.') > 0;
        boolean payload = (body.equals("nan") || body.equals("snan")) && tokens.opens(token + 1, '(');
        boolean named = payload || body.equals("inf") || body.equals("qnan");
        boolean newHex = body.startsWith("f0x") || (hex && (body.indexOf('p') > 0 || body.indexOf('P') > 0));
        if (text.endsWith(":") || !(decimal || named || newHex)) {
            return;
        }
        FloatLiterals format = switch (type) {
            case "half" -> new FloatLiterals(5, 10);
            case "bfloat" -> new FloatLiterals(8, 7);
            case "float" -> new FloatLiterals(8, 23);
            case "double" -> new FloatLiterals(11, 52);
            default -> throw tokens.error(token, "write this " + type + " constant in LLVM 20's hexadecimal form");
        };
        try {
            if (decimal && format.holds(Double.parseDouble(body))) {
                return;
            }
            long sign = text.charAt(0) == '-' ? format.signBit() : 0;
            long bits = sign | format.bits(body, payload ? tokens.text(token + 2) : "");
            edits.replace(token, payload ? tokens.last(token + 1) : token, format.print(bits));
        } catch (NumberFormatException e) {
            throw tokens.error(token, "'" + text + "' is malformed, or is out of range for the type " + type);
        }
    }

    private long bits(String body, String payload) {
        long quiet = 1L << (fractionBits - 1);
        return switch (body) {
            case "inf" -> infinity();
            case "qnan" -> infinity() | quiet;
            case "nan" -> infinity() | quiet | hex(payload, fractionBits - 1);
            case "snan" -> {
                long fraction = hex(payload, fractionBits - 1);
                yield infinity() | (fraction == 0 ? quiet >> 1 : fraction);
            }
            default -> body.startsWith("f0x") ? hex(body.substring(1), 1 + exponentBits + fractionBits) : round(body);
        };
    }

    private static long hex(String text, int width) {
        long value = Long.parseUnsignedLong(text.startsWith("0x") ? text.substring(2) : "", 16);
        if (Long.SIZE - Long.numberOfLeadingZeros(value) > width) {
            throw new NumberFormatException(text);
        }
        return value;
    }

    private boolean holds(double value) {
        double units = Math.scalb(value, fractionBits - exponent(value));
        return units == Math.rint(units) && exponent(value) <= bias();
    }

    private long round(String number) {
        double value = Double.parseDouble(number);
        double units = Math.scalb(value, fractionBits - exponent(value));
        double rounded = Math.rint(units);
        if (Math.abs(units - rounded) == 0.5 && !number.startsWith("0x")) {
            // The nearest double is a tie, which the digits themselves may not be.
            int side = new BigDecimal(number).compareTo(new BigDecimal(value));
            rounded = side == 0 ? rounded : units + 0.5 * side;
        }
        long bits = ((long) (exponent(value) + bias() - 1) << fractionBits) + (long) rounded;
        if (exponent(value) > bias() || bits >= infinity()) {
            throw new NumberFormatException(number);
        }
        return bits;
    }

    private String print(long bits) {
        HexFormat digits = HexFormat.of().withUpperCase();
        if (fractionBits < 23) {
            return (fractionBits == 10 ? "0xH" : "0xR") + digits.toHexDigits((short) bits);
        } else if (fractionBits == 52) {
            return "0x" + digits.toHexDigits(bits);
        }
        // A float is written as the equal double. Widening in hardware would make a signalling NaN quiet.
        float value = Float.intBitsToFloat((int) bits);
        long nan = ((bits >> 31) << 63) | (0x7ffL << 52) | ((bits & 0x7fffff) << 29);
        return "0x" + digits.toHexDigits(Float.isNaN(value) ? nan : Double.doubleToRawLongBits(value));
    }

    private int exponent(double value) {
        return Math.max(Math.getExponent(value), 1 - bias());
    }

    private int bias() {
        return (1 << (exponentBits - 1)) - 1;
    }

    private long infinity() {
        return ((1L << exponentBits) - 1) << fractionBits;
    }

    private long signBit() {
        return 1L << (exponentBits + fractionBits);
    }
}
