package dev.kiln.opencl.spirv;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The functions of {@code OpenCL.std} that Kiln calls. */
public enum Library {
    ACOS(0),
    ACOSH(1),
    ASIN(3),
    ASINH(4),
    ATAN(6),
    ATAN2(7),
    ATANH(8),
    CBRT(11),
    CEIL(12),
    COPYSIGN(13),
    COS(14),
    COSH(15),
    COSPI(16),
    ERFC(17),
    ERF(18),
    EXP(19),
    EXP2(20),
    EXP10(21),
    EXPM1(22),
    FABS(23),
    FDIM(24),
    FLOOR(25),
    FMA(26),
    FMAX(27),
    FMIN(28),
    FMOD(29),
    HYPOT(32),
    ILOGB(33),
    LDEXP(34),
    LGAMMA(35),
    LOG(37),
    LOG2(38),
    LOG10(39),
    LOG1P(40),
    LOGB(41),
    NEXTAFTER(47),
    POW(48),
    POWN(49),
    REMAINDER(51),
    RINT(53),
    ROUND(55),
    RSQRT(56),
    SIN(57),
    SINH(59),
    SINPI(60),
    SQRT(61),
    TAN(62),
    TANH(63),
    TGAMMA(65),
    TRUNC(66),
    CLZ(151),
    CTZ(152),
    S_MUL_HI(160),
    POPCOUNT(166),
    VLOAD_HALF(173),
    VSTORE_HALF(175),
    U_MUL_HI(203);

    private final int code;

    Library(int code) {
        this.code = code;
    }

    public static Optional<Library> named(String name) {
        return Arrays.stream(values())
                .filter(function -> function.name().equalsIgnoreCase(name))
                .findFirst();
    }

    Enumerant operand() {
        return new Enumerant(name().toLowerCase(Locale.ROOT), code);
    }
}
