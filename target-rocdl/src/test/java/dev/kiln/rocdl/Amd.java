package dev.kiln.rocdl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;

/** Drives the target as a compiler does. */
final class Amd {
    static final RocdlTarget TARGET = new RocdlTarget();
    static final CompileOptions HSACO = CompileOptions.defaults().withFormat(Format.BINARY);
    static final String BLOCK_SUM = Inputs.text("portable-block-sum.ll");

    private Amd() {}

    static TargetAttribute normalize(String target) {
        return TARGET.normalize(TargetAttribute.parse(target).withName("rocdl"));
    }

    static GpuObject compile(String ir, String target) {
        return compile(ir, target, HSACO);
    }

    static GpuObject compile(String ir, String target, CompileOptions options) {
        TargetAttribute attribute = normalize(target);
        KernelModule module = KernelModule.of("ll", "k.ll", ir);
        return TARGET.createObject(TARGET.serialize(module, attribute, options), attribute, options);
    }

    static String assembly(String ir, String target) {
        return new String(compile(ir, target, HSACO.withFormat(Format.ASSEMBLY)).bytes(), UTF_8);
    }

    /** Wraps statements in a kernel {@code k} that has the pointer {@code %p}. */
    static String kernel(String body) {
        return "define void @k(ptr %p) \"kiln.kernel\" {\n" + body + "\nret void\n}\n";
    }

    /** Returns statements that replace the value at {@code %p} by a function of it. */
    static String apply(String function, String type, int arity) {
        String name = "%" + function + type;
        String arguments = (", " + type + " " + name + ".in").repeat(arity).substring(2);
        return name + ".in = load volatile " + type + ", ptr %p\n"
                + name + " = call " + type + " @" + function + "(" + arguments + ")\n"
                + "store volatile " + type + " " + name + ", ptr %p\n";
    }
}
