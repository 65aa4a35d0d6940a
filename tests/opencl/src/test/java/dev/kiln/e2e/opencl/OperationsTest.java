package dev.kiln.e2e.opencl;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each operation of LLVM IR means on OpenCL what it does on the host. */
class OperationsTest {
    private static final long[] INTEGERS = {
        0,
        1,
        2,
        3,
        7,
        15,
        16,
        127,
        128,
        200,
        0x7fff,
        0x8000,
        0x80_0000,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 32,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -1,
        -2,
        -77,
        0x1234_5678_9abc_def1L,
        0x1010_0001L
    };

    private static final double[] REALS = {
        0,
        -0.0,
        1,
        -1.5,
        2.5,
        0.1,
        3,
        255.9,
        -128.5,
        65_519,
        65_520,
        1e-7,
        1e-40,
        1e-310,
        2_147_483_648.0,
        -3e18,
        1e30,
        1.00390625 + 0x1p-40,
        1.00048828125 + 0x1p-40,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    private static void check(Operations operations, long... values) {
        try (Device opencl = Opencl.open();
                Device host = Kiln.device("host")) {
            operations.check(opencl, host, values);
        }
    }

    /** Adds a line for each of some words, which stand for {@code OP}. {@code T} stands for the operands' type. */
    private static void add(Operations to, String type, String result, String words, String lines) {
        String suffix = Map.of("half", "f16", "bfloat", "bf16", "float", "f32", "double", "f64")
                .getOrDefault(type, type);
        for (String word : words.split(" ", -1)) {
            to.add(
                    result.replace("T", type),
                    lines.replace("OP", word).replace(".T", "." + suffix).replace("T", type));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 8, 16, 24, 32, 33, 64})
    void integers(int bits) {
        String t = "i" + bits;
        var all = new Operations(t);
        add(all, t, "T", "add sub mul and or xor", "OP T %a, %b");
        add(all, t, "T", "udiv urem", "$d = or T %b, 1; OP T %a, $d");
        add(all, t, "i1", "eq ne ugt uge ult ule sgt sge slt sle", "icmp OP T %a, %b");
        add(all, t, "T", "smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat", "call T @llvm.OP.T(T %a, T %b)");
        add(all, t, "T", "abs ctlz cttz", "call T @llvm.OP.T(T %a, i1 false)");
        add(all, t, "T", bits % 16 == 0 ? "ctpop bitreverse bswap" : "ctpop bitreverse", "call T @llvm.OP.T(T %a)");
        add(all, t, "T", "fshl fshr", "$c = xor T %a, %b; call T @llvm.OP.T(T %a, T $c, T %b)");
        add(
                all,
                t,
                "i1",
                "sadd ssub smul uadd usub umul",
                "$p = call {T, i1} @llvm.OP.with.overflow.T(T %a, T %b); extractvalue {T, i1} $p, 1");
        add(all, t, "float", "sitofp uitofp", "OP T %a to float");
        add(all, t, "half", "sitofp uitofp", "OP T %a to half");
        add(
                all,
                t,
                "T",
                "",
                "$p = getelementptr i8, ptr %m, i32 1; store T %a, ptr $p, align 1; load T, ptr $p, align 1");
        if (bits > 1) {
            add(all, t, "T", "sdiv srem", "$e = and T %b, -4; $d = or T $e, 2; OP T %a, $d");
            add(all, t, "T", "shl lshr ashr", "$d = urem T %b, " + bits + "; OP T %a, $d");
            add(all, t, "i8", "scmp ucmp", "call i8 @llvm.OP.i8.T(T %a, T %b)");
        }
        if (bits < 64) {
            add(all, t, "i64", "sext zext", "OP T %a to i64");
        }
        check(all, INTEGERS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"half", "bfloat", "float", "double"})
    void reals(String t) {
        var all = new Operations(t);
        add(all, t, "T", "fadd fsub fmul fdiv frem", "OP T %a, %b");
        add(all, t, "T", "fneg", "OP T %a");
        add(all, t, "i1", "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno", "fcmp OP T %a, %b");
        add(all, t, "T", "fabs sqrt floor ceil trunc rint round roundeven", "call T @llvm.OP.T(T %a)");
        add(all, t, "T", "minimum maximum copysign", "call T @llvm.OP.T(T %a, T %b)");
        add(all, t, "i1", "3 4 8 16 32 64 128 256 512 612", "call i1 @llvm.is.fpclass.T(T %a, i32 OP)");
        for (String to : List.of("i8", "i20", "i32", "i64")) {
            add(all, t, to, "fptosi fptoui", "call " + to + " @llvm.OP.sat." + to + ".T(T %a)");
        }
        if (t.equals("float") || t.equals("double")) {
            add(all, t, "T", "fma", "call T @llvm.OP.T(T %a, T %b, T %a)");
            add(all, t, "T", "fadd", "$p = fmul T %a, %b; $n = fneg T $p; $q = fmul T %b, %a; OP T $q, $n");
            add(all, t, "T", "frexp", "$p = call {T, i32} @llvm.OP.T.i32(T %a); extractvalue {T, i32} $p, 0");
            add(
                    all,
                    t,
                    "T",
                    "fadd fmul",
                    "$v = insertelement <2 x T> splat (T 3.0), T %b, i32 0; call T @llvm.vector.reduce.OP(T %a, <2 x T> $v)");
            add(all, t, "half", "fptrunc", "OP T %a to half");
            add(all, t, "bfloat", "fptrunc", "OP T %a to bfloat");
        } else {
            add(all, t, "double", "fpext", "OP T %a to double");
        }
        check(
                all,
                Arrays.stream(REALS)
                        .mapToLong(value -> switch (t) {
                            case "half" -> Float.floatToFloat16((float) value);
                            case "bfloat" -> Float.floatToIntBits((float) value) >>> 16;
                            case "float" -> Float.floatToIntBits((float) value);
                            default -> Double.doubleToLongBits(value);
                        })
                        .toArray());
    }

    /** The result covers the neighbours of the value, which must stay as they were. */
    @ParameterizedTest
    @ValueSource(strings = {"i8", "i16", "i32", "i64", "float"})
    void atomics(String t) {
        var all = new Operations(t);
        String before = "store i64 -7046029254386353131, ptr %m; $p = getelementptr T, ptr %m, i32 "
                + (t.equals("i64") ? 0 : 1) + "; store T %a, ptr $p; ";
        String words = t.equals("float")
                ? "xchg fadd fsub"
                : "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap";
        add(all, t, "i64", words, before + "$o = atomicrmw OP ptr $p, T %b monotonic; load i64, ptr %m");
        add(all, t, "T", "xchg", before + "atomicrmw OP ptr $p, T %b seq_cst");
        String aligned = ", align " + (t.equals("float") ? 4 : Integer.parseInt(t.substring(1)) / 8);
        add(all, t, "T", "monotonic acquire", before + "load atomic T, ptr $p OP" + aligned);
        add(all, t, "i64", "release", before + "store atomic T %b, ptr $p OP" + aligned + "; load i64, ptr %m");
        if (!t.equals("float")) {
            String swap = before + "$o = cmpxchg ptr $p, T %b, T 5 OP acquire; ";
            add(all, t, "i64", "monotonic", swap + "load i64, ptr %m");
            add(all, t, "i1", "seq_cst", swap + "extractvalue {T, i1} $o, 1");
        }
        check(all, t.equals("float") ? new long[] {0, 0x3fc00000, 0xc2f70000L} : INTEGERS);
    }

    @Test
    void vectorsAggregatesAndMemory() {
        var all = new Operations("i64");
        String two = "$u = bitcast i64 %a to <4 x i16>; $v = bitcast i64 %b to <4 x i16>; $i = and i64 %b, 3; ";
        String whole = "; bitcast <4 x i16> $w to i64";
        all.add("i64", two + "$w = mul <4 x i16> $u, $v" + whole);
        all.add(
                "i64",
                two + "$w = shufflevector <4 x i16> $u, <4 x i16> $v, <4 x i32> <i32 7, i32 0, i32 2, i32 4>" + whole);
        all.add("i64", two + "$w = insertelement <4 x i16> $u, i16 9, i64 $i" + whole);
        all.add("i16", two + "extractelement <4 x i16> $u, i64 $i");
        all.add("i4", two + "$c = icmp slt <4 x i16> $u, $v; bitcast <4 x i1> $c to i4");
        all.add(
                "i64",
                two + "$c = icmp ult <4 x i16> $u, $v; $w = select <4 x i1> $c, <4 x i16> $u, <4 x i16> splat (i16 3)"
                        + whole);
        all.add("i8", two + "$w = bitcast <4 x i16> $u to <8 x i8>; extractelement <8 x i8> $w, i32 5");
        add(all, "i16", "T", "add mul xor smin umax", two + "call T @llvm.vector.reduce.OP(<4 x T> $u)");
        String filled = "store i64 %a, ptr %m; $p = getelementptr i8, ptr %m, i32 3; $n = and i64 %b, 3; ";
        all.add(
                "i64",
                filled
                        + "$s = load {i8, [2 x i16], i8}, ptr %m; $t = insertvalue {i8, [2 x i16], i8} $s, i16 77, 1, 1; "
                        + "store {i8, [2 x i16], i8} $t, ptr %m; $l = load i64, ptr %m; and i64 $l, 72057594037862655");
        all.add(
                "i64",
                two + filled
                        + "$c = icmp ult <4 x i16> $u, $v; call void @llvm.masked.store.v4i16.p0(<4 x i16> $v, ptr %m, i32 2, <4 x i1> $c); load i64, ptr %m");
        all.add("i64", filled + "call void @llvm.memset.p0.i64(ptr $p, i8 66, i64 $n, i1 false); load i64, ptr %m");
        all.add("i64", filled + "call void @llvm.memcpy.p0.p0.i64(ptr $p, ptr %m, i64 $n, i1 false); load i64, ptr %m");
        all.add("i64", filled + "call void @llvm.memmove.p0.p0.i64(ptr $p, ptr %m, i64 5, i1 false); load i64, ptr %m");
        all.add("i64", filled + "call void @llvm.memmove.p0.p0.i64(ptr %m, ptr $p, i64 5, i1 false); load i64, ptr %m");
        check(all, INTEGERS);
    }
}
