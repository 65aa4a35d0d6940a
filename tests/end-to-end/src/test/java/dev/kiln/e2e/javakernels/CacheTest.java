package dev.kiln.e2e.javakernels;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three kernels in two fresh JVMs that share a disk cache. Between the runs a constant and a helper change. */
class CacheTest extends OnDevice {
    @TempDir
    Path folder;

    static final class Child {
        private static final int CONSTANT = Integer.parseInt(System.getenv("CONSTANT"));

        private Child() {}

        static void constant(int[] out) {
            out[0] = CONSTANT;
        }

        public static void main(String[] args) {
            var compiled = new AtomicBoolean();
            var options = CompileOptions.defaults()
                    .withTimeListener((step, _, _) -> compiled.compareAndSet(false, step.equals("optimize")));
            try (var device = Kiln.device(args[0]);
                    var out = device.upload(new int[1])) {
                var loader = device.withOptions(options);
                for (int kind = 0; kind < 3; kind++) {
                    var kernel = switch (kind) {
                        case 0 -> loader.kernel((int[] data) -> data[Gpu.globalIdX()] = 42);
                        case 1 -> loader.kernel(Child::constant);
                        default -> loader.kernel(KernelModule.read(Path.of(args[1])));
                    };
                    kernel.launch(Grid.blocks(1).withBlock(1), out);
                    System.out.println(out.toIntArray()[0] + (compiled.getAndSet(false) ? " compiled" : " cached"));
                }
            }
        }
    }

    @Test
    void aLambdaHitsAndAChangedConstantOrHelperMisses() throws IOException {
        var helper = ClassDesc.of("Helper");
        Files.write(
                folder.resolve("Caller.class"),
                ClassFile.of()
                        .build(
                                ClassDesc.of("Caller"),
                                type -> type.withMethodBody(
                                        "kernel",
                                        MethodTypeDesc.of(CD_void, CD_int.arrayType()),
                                        ClassFile.ACC_STATIC,
                                        code -> code.aload(0)
                                                .iconst_0()
                                                .invokestatic(helper, "value", MethodTypeDesc.of(CD_int))
                                                .iastore()
                                                .return_())));
        assertThat(run(helper, 1, 10)).containsExactly("42 compiled", "1 compiled", "10 compiled");
        assertThat(run(helper, 2, 20)).containsExactly("42 cached", "2 compiled", "20 compiled");
    }

    private List<String> run(ClassDesc helper, int constant, int helped) throws IOException {
        Files.write(
                folder.resolve("Helper.class"),
                ClassFile.of()
                        .build(
                                helper,
                                type -> type.withMethodBody(
                                        "value",
                                        MethodTypeDesc.of(CD_int),
                                        ClassFile.ACC_STATIC,
                                        code -> code.loadConstant(helped).ireturn())));
        var environment = Map.of(
                "CONSTANT",
                String.valueOf(constant),
                "KILN_CACHE_DIR",
                folder.resolve("cache").toString());
        return Run.java(environment, Child.class, device.info().driver(), folder.resolve("Caller.class"))
                .output()
                .lines()
                .toList();
    }
}
