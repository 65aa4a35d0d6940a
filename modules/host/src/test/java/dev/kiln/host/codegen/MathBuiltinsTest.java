package dev.kiln.host.codegen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.llvm.global.LLVM.LLVMLookupIntrinsicID;

import dev.kiln.host.Host;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs every math function of libdevice, OCML and the vendors' intrinsics on every pair of some awkward numbers. */
class MathBuiltinsTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;
    private static final double[] REALS = {
        0.625, -0.375, 2.5, -2.5, 3.5, 0.5, 1, -1, 7.25, 0, -0.0, 3e9, INFINITY, -INFINITY, Double.NaN
    };
    private static final long[] WHOLES = {
        0, 1, -1, 2, -3, 7, 40, 1 << 23, 0x12345678, 1L << 31, (1L << 31) - 1, 1L << 63, -1L >>> 1, 1L << 40, -9
    };
    private static final int THREADS = REALS.length * REALS.length;
    /** Each call has words for three arguments and a result. A pointer argument points at its word. */
    private static final int WORDS = 4;

    private static final Pattern DEFINITION = Pattern.compile("define (\\w+) @(\\S+?)\\((.*)\\)");
    private static final Pattern CONVERSION =
            Pattern.compile("(?!double2float)(\\w+)2(int|uint|ll|ull|float|double)_(r.)");
    private static final Pattern INTRINSIC =
            Pattern.compile("intrinsic\\.(?:nvvm\\.(?:mul(?:hi|24).*|div.full.*|.*\\.[fd])"
                    + "|amdgcn\\.(?:rcp|rsq|sqrt|exp2|log|sin|cos)\\.f..)");

    private record Call(String name, String operation, String result, List<String> parameters) {}

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void everyOneGivesJavasAnswers(int level) {
        List<Call> calls = calls();
        assertThat(calls.size()).isGreaterThan(500);
        Map<String, String> wrong = new TreeMap<>();
        for (int first = 0; first < calls.size(); first += 100) {
            List<Call> some = calls.subList(first, Math.min(first + 100, calls.size()));
            long[] words = run(some, level);
            for (int i = 0; i < some.size() * THREADS; i++) {
                Call call = some.get(i / THREADS);
                long[] got = Arrays.copyOfRange(words, WORDS * i, WORDS * (i + 1));
                if (!isRight(call, arguments(call, i % THREADS), got)) {
                    wrong.putIfAbsent(call.name, Arrays.toString(got));
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    private static List<Call> calls() {
        String[] files = {"math.ll", "nvvm.ll", "amdgcn.ll"};
        List<String> names = Stream.of(files)
                .flatMap(file -> IrLibrary.names(file).stream())
                .sorted()
                .toList();
        List<Call> calls = new ArrayList<>();
        for (Matcher found = DEFINITION.matcher(new IrLibrary(files).module("", names)); found.find(); ) {
            String name = found.group(2);
            List<String> types = List.of(found.group(3).replaceAll(" %\\w+", "").split(", ", -1));
            for (String spelling : spellings(name)) {
                calls.add(new Call(spelling, operation(name), found.group(1), types));
            }
        }
        return calls;
    }

    private static List<String> spellings(String name) {
        if (name.startsWith("math.")) {
            String[] parts = name.split("\\.", -1);
            String ocml = "__ocml_" + parts[1] + "_" + parts[2];
            String libdevice = "__nv_" + parts[1] + (parts[2].equals("f32") ? "f" : "");
            return parts[2].equals("f16") ? List.of(ocml) : List.of(ocml, libdevice);
        } else if (INTRINSIC.matcher(name).matches()) {
            // The rows of a template also make some names that LLVM does not have.
            String intrinsic = name.replace("intrinsic", "llvm");
            int id = LlvmThread.call("test", () -> LLVMLookupIntrinsicID(intrinsic, intrinsic.length()));
            return id == 0 ? List.of() : List.of(intrinsic);
        }
        return name.startsWith("__nv_") || name.startsWith("__ocml_") ? List.of(name) : List.of();
    }

    private static String operation(String name) {
        return name.replace("nvvm.round", "rint")
                .replace("amdgcn.log", "log2")
                .replaceAll("amdgcn\\.(sin|cos)", "$1_turns")
                .replaceAll("^(math\\.|intrinsic\\.(nvvm\\.|amdgcn\\.)?|__nv_(fast_)?|__ocml_)", "")
                .replaceAll("[._]f\\d\\d$|\\.(approx|rn|full|ftz|f|d)\\b", "")
                .replaceAll("^[fd](add|sub|mul|div|r?sqrt|rcp)_rn$|^(fma)f?_rn$", "$1$2")
                .replaceAll("^(isnan|isinf|isfinite|signbit|sincos|sincospi|frexp|modf)[fd]$", "$1");
    }

    /** Reals travel as the bits of a double. */
    private static long[] arguments(Call call, int thread) {
        long[] words = new long[WORDS];
        int[] picks = {thread % REALS.length, thread / REALS.length, thread * 7 % REALS.length};
        for (int i = 0; i < call.parameters.size(); i++) {
            String type = call.parameters.get(i);
            words[i] = switch (type) {
                case "i32" -> (int) WHOLES[picks[i]];
                case "i64" -> WHOLES[picks[i]];
                default -> Double.doubleToRawLongBits(round(REALS[picks[i]], type));
            };
        }
        return words;
    }

    private static double round(double value, String type) {
        return switch (type) {
            case "half" -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case "float" -> (double) (float) value;
            default -> value;
        };
    }

    private static long[] run(List<Call> calls, int level) {
        long[] words = new long[calls.size() * THREADS * WORDS];
        var declarations = new StringBuilder();
        var body = new StringBuilder(
                "%first = mul i32 %t, " + WORDS + "\n%own = getelementptr i64, ptr %data, i32 %first\n");
        for (int c = 0; c < calls.size(); c++) {
            Call call = calls.get(c);
            for (int thread = 0; thread < THREADS; thread++) {
                System.arraycopy(arguments(call, thread), 0, words, (c * THREADS + thread) * WORDS, WORDS);
            }
            declarations.append(
                    "declare %s @%s(%s)\n".formatted(call.result, call.name, String.join(",", call.parameters)));
            body.append(instructions(call, c * THREADS * WORDS).replace("#", "." + c));
        }
        var module = KernelModule.of("ll", "math.ll", Host.kernelText(body.toString(), declarations.toString()));
        try (var device = Host.open(32);
                var data = device.upload(words)) {
            device.kernel(Host.binary(Host.compile(module, TargetAttribute.parse("host,O=" + level))))
                    .launch(Grid.blocks(1).withBlock(THREADS), data);
            return data.toLongArray();
        }
    }

    private static String instructions(Call call, int start) {
        var text = new StringBuilder();
        List<String> operands = new ArrayList<>();
        for (int i = 0; i < WORDS; i++) {
            text.append("%at" + i + "# = getelementptr i64, ptr %own, i32 " + (start + i) + "\n");
        }
        for (String type : call.parameters) {
            String load = switch (type) {
                case "half", "float" -> "%wide$# = load double, ptr %at$#\n%a$# = fptrunc double %wide$# to " + type;
                case "ptr", "ptr addrspace(0)" -> "%a$# = getelementptr i8, ptr %at$#, i32 0";
                case "ptr addrspace(5)" -> "%a$# = addrspacecast ptr %at$# to " + type;
                default -> "%a$# = load " + type + ", ptr %at$#";
            };
            text.append(load.replace("$", "" + operands.size())).append('\n');
            operands.add(type + " %a" + operands.size() + "#");
        }
        String invoke = "call " + call.result + " @" + call.name + "(" + String.join(",", operands) + ")\n";
        return text
                + (call.result.equals("void")
                        ? invoke
                        : "%r# = " + invoke + "store " + call.result + " %r#, ptr %at3#\n");
    }

    private static boolean isRight(Call call, long[] in, long[] out) {
        String name = call.operation;
        String type = call.parameters.getFirst();
        double x = Double.longBitsToDouble(in[0]);
        Matcher conversion = CONVERSION.matcher(name);
        if (name.contains("_as_")) {
            return isWhole(
                    out[3], type.equals("float") ? Float.floatToRawIntBits((float) x) : in[0], name.contains("long"));
        } else if (conversion.matches() && type.startsWith("i")) {
            String digits = name.startsWith("uint")
                    ? Integer.toUnsignedString((int) in[0])
                    : name.startsWith("ull") ? Long.toUnsignedString(in[0]) : "" + in[0];
            return isNear(out[3], Double.valueOf(digits), call.result);
        } else if (conversion.matches()) {
            double whole = Objects.requireNonNull(MathAnswers.real(conversion.group(3), x, 0, 0));
            return isWhole(out[3], MathAnswers.clamp(whole, conversion.group(2)), call.result.equals("i64"));
        } else if (type.startsWith("i")) {
            return isWhole(out[3], MathAnswers.whole(name, in[0], in[1], in[2]), !call.result.equals("i32"));
        } else if (name.matches("double2..int")) {
            return isWhole(out[3], name.contains("hi") ? in[0] >> 32 : in[0], false);
        } else if (name.startsWith("sincos")) {
            int sine = call.result.equals("void") ? 1 : 3;
            return isNear(out[sine], MathAnswers.real(name.replace("cos", ""), x, 0, 0), type)
                    && isNear(out[sine == 1 ? 2 : 1], MathAnswers.real(name.replace("sin", ""), x, 0, 0), type);
        } else if (name.endsWith("_turns")) {
            return isNear(out[3], MathAnswers.real(name.replace("_turns", "pi"), 2 * x, 0, 0), type);
        }
        double y = call.parameters.getLast().equals("i32") ? (double) in[1] : Double.longBitsToDouble(in[1]);
        Double expected = MathAnswers.real(name, x, y, Double.longBitsToDouble(in[2]));
        if (call.result.startsWith("i")) {
            return expected == null || isWhole(out[3], expected.longValue(), call.result.equals("i64"));
        }
        boolean second = switch (name) {
            case "modf" -> isNear(out[1], MathAnswers.real("trunc", x, 0, 0), type);
            case "frexp" -> x == 0 || !Double.isFinite(x) || (int) out[1] == Math.getExponent(x) + 1;
            default -> true;
        };
        return second && isNear(out[3], expected, call.result);
    }

    private static boolean isWhole(long got, long expected, boolean wide) {
        return wide ? got == expected : (int) got == (int) expected;
    }

    private static boolean isNear(long bits, @Nullable Double expected, String type) {
        if (expected == null) {
            return true;
        }
        double got = switch (type) {
            case "half" -> Float.float16ToFloat((short) bits);
            case "float" -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
        double wanted = round(expected, type);
        double tolerance = type.equals("half") ? 2e-3 : type.equals("float") ? 5e-7 : 1e-11;
        return Double.isFinite(wanted)
                ? Math.abs(got - wanted) <= tolerance * Math.max(1, Math.abs(wanted))
                : Double.compare(got, wanted) == 0;
    }
}
