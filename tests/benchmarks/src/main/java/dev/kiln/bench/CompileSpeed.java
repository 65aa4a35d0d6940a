package dev.kiln.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolkitSearch;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The time for each further module, beside {@code mlir-opt}. Both start from one lowered module, at level 3. */
final class CompileSpeed {
    private static final int WARM_UP_ROUNDS = 15;
    private static final int ROUNDS = 9;
    private static final int MODULES = 40;

    private CompileSpeed() {}

    static void run() throws IOException {
        try (var folder = ScratchFolder.create()) {
            String nvidia = lower(folder, "convert-gpu-to-nvvm");
            Path cuda = Needs.cudaToolkit();
            compare(
                    folder,
                    "IR to PTX",
                    nvidia,
                    "#nvvm.target<O = 3, chip = \"sm_90\", features = \"+ptx78\">",
                    "isa",
                    cuda);
            compare(
                    folder,
                    "IR to fatbin",
                    nvidia,
                    "#nvvm.target<O = 3, chip = \"sm_90\", features = \"+ptx78\">",
                    "fatbin",
                    cuda);
            String amd = lower(folder, "convert-gpu-to-rocdl{chipset=gfx942}");
            compare(folder, "IR to hsaco", amd, "#rocdl.target<O = 3, chip = \"gfx942\">", "bin", rocmForMlir(folder));
        }
    }

    /** Returns the body of gelu.mlir's gpu.module in the LLVM dialect. */
    private static String lower(ScratchFolder folder, String conversion) {
        String passes = "builtin.module(gpu.module(convert-scf-to-cf," + conversion + ",reconcile-unrealized-casts))";
        String text = Run.of(
                        Needs.tool("mlir-opt-22"), Inputs.copy("gelu.mlir", folder.path()), "--pass-pipeline=" + passes)
                .output();
        return text.substring(text.indexOf('\n', text.indexOf("gpu.module")), text.lastIndexOf("\n  }"));
    }

    /** MLIR wants lld inside the ROCm folder. */
    private static Path rocmForMlir(ScratchFolder folder) throws IOException {
        Path root = folder.path().resolve("rocm");
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("llvm/bin")).resolve("ld.lld"), Needs.tool("ld.lld-22"));
        Files.createSymbolicLink(
                root.resolve("amdgcn"),
                ToolkitSearch.findIn(Needs.rocmToolkit(), "amdgcn", "lib/amdgcn")
                        .orElseThrow());
        return root;
    }

    /** Returns the peer's libraries without its programs: Kiln would take a named toolkit's ptxas and lld. */
    private static Path librariesOf(Path toolkit, ScratchFolder folder) throws IOException {
        Path root = Files.createTempDirectory(folder.path(), "libraries");
        for (String part : List.of("nvvm", "amdgcn", "lib", "lib64")) {
            if (Files.exists(toolkit.resolve(part))) {
                Files.createSymbolicLink(root.resolve(part), toolkit.resolve(part));
            }
        }
        return root;
    }

    private static void compare(
            ScratchFolder folder, String row, String body, String target, String format, Path toolkit)
            throws IOException {
        Path lowered = folder.write("lowered.mlir", ("module {" + body + "\n}").getBytes(UTF_8));
        String ir = Run.of(Needs.tool("mlir-translate-22"), "--mlir-to-llvmir", lowered)
                .output();
        TargetAttribute attribute = TargetAttribute.parse(target);
        CompileOptions options =
                Bench.UNCACHED.withFormat(Format.parse(format)).withToolkit(librariesOf(toolkit, folder));
        var compiler = Kiln.compiler();
        var ours = new Samples();
        var theirs = new Samples();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < MODULES; i++) {
                compiler.compile(
                        KernelModule.of("ll", "gelu.ll", ir.replace("@gelu", "@gelu" + i)), attribute, options);
            }
            if (round >= 0) {
                ours.add((System.nanoTime() - start) / 1e9 / MODULES);
                double many = mlir(folder, body, target, format, toolkit, MODULES + 1);
                theirs.add((many - mlir(folder, body, target, format, toolkit, 1)) / MODULES);
            }
        }
        ours.report(row, "mlir-opt-22", theirs);
        var steps = new Steps();
        CompileOptions timed = options.withTimeListener(steps);
        for (int i = 0; i < MODULES; i++) {
            compiler.compile(KernelModule.of("ll", "gelu.ll", ir), attribute, timed);
        }
        System.out.println("    " + steps);
    }

    private static double mlir(
            ScratchFolder folder, String body, String target, String format, Path toolkit, int count) {
        var text = new StringBuilder("module attributes {gpu.container_module} {\n");
        for (int i = 0; i < count; i++) {
            text.append("gpu.module @m%d [%s] {%s\n}\n".formatted(i, target, body.replace("@gelu", "@gelu" + i)));
        }
        Path file = folder.write("many.mlir", text.append('}').toString().getBytes(UTF_8));
        String pass = "--gpu-module-to-binary=format=" + format + " toolkit=" + toolkit;
        long start = System.nanoTime();
        Run.of(Needs.tool("mlir-opt-22"), file, pass, "-o", "/dev/null").output();
        return (System.nanoTime() - start) / 1e9;
    }
}
