package com.example;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.concurrent.Callable;

/** Uses each part that packaging can break: the plug-ins, LLVM, clang, lld, a child JVM and the host device. */
public final class Workout implements Callable<String> {
    private static final KernelModule FILL =
            KernelModule.of("cu", "fill.cu", "extern \"C\" __global__ void fill(int* out) { out[threadIdx.x] = 7; }");

    @Override
    public String call() {
        String result = Saxpy.run();
        var targets = List.of(TargetAttribute.parse("sm_90"), TargetAttribute.parse("gfx942"));
        var options = CompileOptions.defaults().withCache(false);
        try (Compiler compiler = Compiler.create(Workout.class.getClassLoader())) {
            var inProcess = compiler.compileAsync(FILL, targets, options).join();
            var isolated = compiler.compile(FILL, targets.getLast(), options.withIsolate(true));
            return result + " " + inProcess.objects().size() + " " + isolated.objects().size() + " " + Kiln.version();
        }
    }

    public static void main(String[] args) {
        System.out.println(new Workout().call());
    }
}
