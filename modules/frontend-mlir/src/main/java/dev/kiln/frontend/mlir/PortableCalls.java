package dev.kiln.frontend.mlir;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Defines, in portable IR, the vendors' intrinsics and library functions that the gpu and math dialects lower to. Any
 * other stays as it is, for the target to provide or to refuse by name.
 */
final class PortableCalls {
    private static final String NAME = "@((?:llvm\\.nvvm\\.|llvm\\.amdgcn\\.|__nv_)[\\w.]+)\\(";
    private static final Pattern DECLARATION = Pattern.compile("^declare [^@\\n]*" + NAME + ".*$", Pattern.MULTILINE);
    private static final Pattern CALLEE = Pattern.compile(NAME);
    private static final Pattern INDEX = Pattern.compile("llvm\\.nvvm\\.read\\.ptx\\.sreg\\.(n?tid|n?ctaid)(\\.[xyz])");
    private static final Pattern SHUFFLE =
            Pattern.compile("llvm\\.nvvm\\.shfl\\.sync\\.(idx|up|down|bfly)\\.([if])32(p?)");
    private static final Pattern MATH =
            Pattern.compile("__nv_(?:(a?sin|a?cos|a?tan|sinh|cosh|tanh|exp|exp2|log|log2|log10"
                    + "|sqrt|fabs|floor|ceil|trunc|round|rint)|(pow|atan2|copysign|fmin|fmax|fmod)|(fma)|(rsqrt))(f?)");
    private static final Map<String, String> INDICES =
            Map.of("tid", "thread_id", "ctaid", "block_id", "ntid", "block_dim", "nctaid", "grid_dim");

    private final Set<String> declarations = new LinkedHashSet<>();

    private final boolean mayBeWide;

    private PortableCalls(boolean mayBeWide) {
        this.mayBeWide = mayBeWide;
    }

    /** @param mayBeWide whether the target's subgroup may hold two of NVVM's */
    static String replace(String ir, boolean mayBeWide, Predicate<String> wanted) {
        var calls = new PortableCalls(mayBeWide);
        Set<String> defined = new LinkedHashSet<>();
        String text = DECLARATION.matcher(ir).replaceAll(declaration -> {
            String definition = wanted.test(declaration.group(1)) ? calls.define(declaration.group(1)) : null;
            if (definition != null) {
                defined.add(declaration.group(1));
            }
            return Matcher.quoteReplacement(definition == null ? declaration.group() : definition);
        });
        var result = new StringBuilder(CALLEE.matcher(text)
                .replaceAll(call -> defined.contains(call.group(1)) ? standIn(call.group(1)) + "(" : call.group()));
        for (String declaration : calls.declarations) {
            if (!ir.contains(declaration.substring(declaration.indexOf('@'), declaration.indexOf('(') + 1))) {
                result.append("declare ").append(declaration).append('\n');
            }
        }
        return result.toString();
    }

    private static String standIn(String name) {
        return "@__portable_" + name.replace('.', '_');
    }

    private @Nullable String define(String name) {
        Matcher index = INDEX.matcher(name);
        Matcher shuffle = SHUFFLE.matcher(name);
        Matcher math = MATH.matcher(name);
        if (index.matches()) {
            String read = use("i32 @kiln." + INDICES.get(index.group(1)) + index.group(2) + "()");
            return function("i32", name, "", "%r = call " + read);
        } else if (shuffle.matches()) {
            return shuffle(
                    name,
                    shuffle.group(1),
                    shuffle.group(2).equals("f") ? "float" : "i32",
                    !shuffle.group(3).isEmpty());
        } else if (math.matches()) {
            return math(name, math);
        }
        return switch (name) {
            case "llvm.nvvm.barrier0" -> function("void", name, "", "call " + use("void @kiln.barrier()"));
            case "llvm.nvvm.barrier.cta.sync.aligned.all" ->
                function("void", name, "i32 %id", "call " + use("void @kiln.barrier()"));
            case "llvm.nvvm.read.ptx.sreg.laneid" ->
                function("i32", name, "", "%lane = call " + use("i32 @kiln.lane_id()") + " %r = and i32 %lane, 31");
            case "llvm.nvvm.vote.ballot" ->
                function(
                        "i32",
                        name,
                        "i1 %vote",
                        "%all = " + ballot() + " %lane = call " + use("i32 @kiln.lane_id()")
                                + " %first = and i32 %lane, " + (mayBeWide ? 32 : 0)
                                + " %by = zext i32 %first to i64 %own = lshr i64 %all, %by %r = trunc i64 %own to i32");
            case "llvm.amdgcn.ballot.i64" -> function("i64", name, "i1 %vote", "%r = " + ballot());
            case "llvm.amdgcn.wavefrontsize" ->
                function("i32", name, "", "%r = call " + use("i32 @kiln.subgroup_size()"));
            case "llvm.amdgcn.ds.bpermute" ->
                function("i32", name, "i32 %at, i32 %bits", "%by = lshr i32 %at, 2 %r = " + shuffleWord("idx", "%by"));
            default -> null;
        };
    }

    private String ballot() {
        use("i64 @kiln.ballot(i1)");
        return "call i64 @kiln.ballot(i1 %vote)";
    }

    private String shuffleWord(String mode, String operand) {
        use("i32 @kiln.shuffle." + mode + "(i32, i32)");
        return "call i32 @kiln.shuffle." + mode + "(i32 %bits, i32 " + operand + ")";
    }

    /** As in PTX, bits 0 to 4 of the control word bound the source lane, and bits 8 to 12 pick a segment. */
    private String shuffle(String name, String mode, String type, boolean withValidity) {
        String source = switch (mode) {
            case "up" -> "sub i32 %lane, %by";
            case "down" -> "add i32 %lane, %by";
            case "bfly" -> "xor i32 %lane, %by";
            default -> "or i32 %first, %inner";
        };
        String read = shuffleWord(mode.equals("bfly") ? "xor" : mode, mode.equals("idx") ? "%wanted" : "%by");
        String result = withValidity ? "{ " + type + ", i1 }" : type;
        String body = "%lane = call " + use("i32 @kiln.lane_id()") + " %by = and i32 %b, 31 %high = lshr i32 %c, 8"
                + " %segment = or i32 %high, -32 %within = xor i32 %segment, -1 %first = and i32 %lane, %segment"
                + " %clamp = and i32 %c, %within %bound = or i32 %first, %clamp %inner = and i32 %by, %within"
                + " %wanted = " + source + " %ok = icmp " + (mode.equals("up") ? "sge" : "sle") + " i32 %wanted, %bound"
                + " %bits = bitcast " + type + " %value to i32 %read = " + read
                // Across a whole subgroup the portable shuffle keeps the own value by itself, and this folds away.
                + " %size = call " + use("i32 @kiln.subgroup_size()") + " %narrow = icmp eq i32 %size, 32"
                + " %unbounded = icmp eq i32 %c, " + (mode.equals("up") ? 0 : 31)
                + " %whole = and i1 %narrow, %unbounded"
                + " %keep = or i1 %ok, %whole %got = select i1 %keep, i32 %read, i32 %bits "
                + (withValidity
                        ? "%v = bitcast i32 %got to " + type + " %pair = insertvalue " + result + " poison, " + type
                                + " %v, 0 %r = insertvalue " + result + " %pair, i1 %ok, 1"
                        : "%r = bitcast i32 %got to " + type);
        return function(result, name, "i32 %mask, " + type + " %value, i32 %b, i32 %c", body);
    }

    private static String math(String name, Matcher math) {
        String type = math.group(5).isEmpty() ? "double" : "float";
        String operation = name.substring("__nv_".length(), math.start(5));
        String parameters = type + " %x"
                + (math.group(2) != null || math.group(3) != null ? ", " + type + " %y" : "")
                + (math.group(3) != null ? ", " + type + " %z" : "");
        String call = "call " + type + " @llvm.%s." + (type.equals("float") ? "f32(" : "f64(") + parameters + ")";
        String body = switch (operation) {
            case "fmod" -> "%r = frem " + type + " %x, %y";
            case "rsqrt" -> "%root = " + call.replace("%s", "sqrt") + " %r = fdiv " + type + " 1.0, %root";
            case "fmin", "fmax" -> "%r = " + call.replace("%s", operation.substring(1) + "num");
            default -> "%r = " + call.replace("%s", operation);
        };
        return function(type, name, parameters, body);
    }

    private String use(String declaration) {
        declarations.add(declaration);
        return declaration;
    }

    private static String function(String result, String name, String parameters, String body) {
        return "define internal " + result + " " + standIn(name) + "(" + parameters + ") alwaysinline { " + body
                + (result.equals("void") ? " ret void }" : " ret " + result + " %r }");
    }
}
