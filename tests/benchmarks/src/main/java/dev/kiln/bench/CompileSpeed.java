package dev.kiln.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolkitSearch;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The 101st to 400th module of one command, beside {@code mlir-opt}: the time for 400 less that for 100. Both start from one
 * lowered module, at level 3.
 */
final class CompileSpeed {
    private static final int ROUNDS = 5;
    private static final int FEW = 100;
    private static final int MANY = 400;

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
        List<Path> files = new ArrayList<>();
        for (int i = 0; i < MANY; i++) {
            files.add(folder.write(i + ".ll", ir.replace("@gelu", "@gelu" + i).getBytes(UTF_8)));
        }
        List<Object> flags =
                List.of("-j", 1, "--no-cache", "-t", target, "-f", format, "--toolkit", librariesOf(toolkit, folder));
        var ours = new Samples();
        var theirs = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            ours.add((kiln(folder, files, flags) - kiln(folder, files.subList(0, FEW), flags)) / (MANY - FEW));
            double many = mlir(folder, body, target, format, toolkit, MANY);
            theirs.add((many - mlir(folder, body, target, format, toolkit, FEW)) / (MANY - FEW));
        }
        ours.report(row, "mlir-opt-22", theirs);
    }

    private static double kiln(ScratchFolder folder, List<Path> files, List<Object> flags) throws IOException {
        List<Object> command = new ArrayList<>(List.of(System.getProperty("kiln.command", "kiln"), "compile"));
        command.addAll(files);
        command.addAll(flags);
        command.addAll(List.of("-o", Files.createTempDirectory(folder.path(), "out")));
        return seconds(command);
    }

    private static double seconds(List<Object> command) {
        long start = System.nanoTime();
        Run.of(Map.of(), command).output();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double mlir(
            ScratchFolder folder, String body, String target, String format, Path toolkit, int count) {
        var text = new StringBuilder("module attributes {gpu.container_module} {\n");
        for (int i = 0; i < count; i++) {
            text.append("gpu.module @m%d [%s] {%s\n}\n".formatted(i, target, body.replace("@gelu", "@gelu" + i)));
        }
        Path file = folder.write("many.mlir", text.append('}').toString().getBytes(UTF_8));
        String pass = "--gpu-module-to-binary=format=" + format + " toolkit=" + toolkit;
        return seconds(List.of(
                Needs.tool("mlir-opt-22"), file, pass, "-o", folder.path().resolve("out.mlir")));
    }
}
