package dev.kiln.llvm.compat;

import org.jspecify.annotations.Nullable;

/** Functions that do what a newer intrinsic does, where no renaming will. */
final class StandIns {
    private StandIns() {}

    static String name(String intrinsic, boolean barrierZero) {
        return "@__newer" + (barrierZero ? "0" : "")
                + intrinsic.substring("@llvm".length()).replace('.', '_');
    }

    /** Returns the definition for an intrinsic, or null. Barrier 0 has forms that targets other than NVPTX know. */
    static @Nullable String definition(String intrinsic, boolean barrierZero) {
        if (intrinsic.equals("@llvm.modf.f32") || intrinsic.equals("@llvm.modf.f64")) {
            return modf(name(intrinsic, barrierZero), intrinsic.endsWith("32"));
        } else if (!intrinsic.startsWith(Intrinsics.BARRIER)) {
            return null;
        }
        String name = name(intrinsic, barrierZero);
        String form = intrinsic.substring(Intrinsics.BARRIER.length());
        String aligned = form.contains(".aligned") ? ".aligned" : "";
        return switch (form.replace(".aligned", "")) {
            case "arrive", "arrive.count" ->
                "define internal void " + name + "(i32 %id, i32 %count) alwaysinline convergent {"
                        + " call void asm sideeffect \"barrier.arrive" + aligned + " $0, $1;\", \"r,r,~{memory}\""
                        + "(i32 %id, i32 %count) convergent ret void }";
            case "red.popc.all", "red.and.all", "red.or.all", "red.popc.count", "red.and.count", "red.or.count" ->
                reduction(name, form.substring(4, form.indexOf('.', 4)), aligned, form.endsWith(".count"), barrierZero);
            default -> null;
        };
    }

    private static String reduction(String name, String operation, String aligned, boolean counted, boolean zero) {
        boolean popc = operation.equals("popc");
        String count = counted ? "i32 %count, " : "";
        String call;
        if (zero && !counted && !aligned.isEmpty()) {
            call = "@llvm.nvvm.barrier0." + operation + "(i32 %in)";
        } else {
            String operands = counted ? ", $1, $2, p;" : ", $1, p;";
            call = "asm sideeffect \"{ .reg .pred p, q; setp.ne.u32 p, " + (counted ? "$3" : "$2") + ", 0; barrier.red."
                    + operation + aligned
                    + (popc ? ".u32 $0" + operands : ".pred q" + operands + " selp.u32 $0, 1, 0, q;")
                    + " }\", \"=r,r,r," + (counted ? "r," : "") + "~{memory}\"(i32 %id, " + count
                    + "i32 %in) convergent";
        }
        return "define internal " + (popc ? "i32 " : "i1 ") + name + "(i32 %id, " + count + "i1 %vote)"
                + " alwaysinline convergent { %in = zext i1 %vote to i32 %out = call i32 " + call
                + (popc ? " ret i32 %out }" : " %any = icmp ne i32 %out, 0 ret i1 %any }");
    }

    private static String modf(String name, boolean single) {
        String body = "(T %x) alwaysinline { %whole = call T @llvm.trunc.S(T %x) %rest = fsub T %x, %whole"
                + " %exact = fcmp oeq T %x, %whole %size = select i1 %exact, T 0.0, T %rest"
                + " %part = call T @llvm.copysign.S(T %size, T %x) %a = insertvalue { T, T } poison, T %part, 0"
                + " %b = insertvalue { T, T } %a, T %whole, 1 ret { T, T } %b }";
        return ("define internal { T, T } " + name + body)
                .replace("T", single ? "float" : "double")
                .replace("S", single ? "f32" : "f64");
    }
}
