package dev.kiln.llvm.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.LLVMWriteBitcodeToMemoryBuffer;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.BitcodeMagic;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Rewrites a library from a newer LLVM as bitcode that this one reads: a newer tool prints it, and the text is translated. */
public final class NewerBitcode {
    private static final String TEXT = "library.ll";
    private static final List<String> FOLDERS = List.of("llvm/bin/", "lib/llvm/bin/", "bin/", "lib/llvm-*/bin/");

    /** The readable file for each library that was seen. A rewritten one is deleted when the JVM exits. */
    private static final Map<String, Path> READABLE = new ConcurrentHashMap<>();

    private NewerBitcode() {}

    /** See {@code LlvmTools.readableBitcode}. */
    public static Path readable(Path library, List<Path> toolkits, CompileOptions options) {
        String key = Fingerprints.ofFile(library) + toolkits;
        Path known = READABLE.get(key);
        if (known == null || !Files.exists(known)) {
            known = find(library, toolkits, options);
            READABLE.put(key, known);
        }
        return known;
    }

    private static Path find(Path library, List<Path> toolkits, CompileOptions options) {
        KernelModule file = KernelModule.read(library);
        int major = BitcodeHeader.majorVersion(file.bytes());
        // A vendor's build of the same version may be ahead of the release.
        if ((major > 0 && major < Llvm.MAJOR_VERSION) || (major <= Llvm.MAJOR_VERSION && parses(file))) {
            return library;
        }
        var failures = new StringBuilder();
        for (Path tool : tools(toolkits)) {
            try {
                byte[] bitcode = translate(print(tool, library, options), library.toString());
                return ScratchFolder.create().write(String.valueOf(library.getFileName()), bitcode);
            } catch (CompileException e) {
                failures.append("\nWith ")
                        .append(tool)
                        .append(": ")
                        .append(Messages.shorten(String.valueOf(e.getMessage())));
            }
        }
        if (major > Llvm.MAJOR_VERSION && parses(file)) {
            return library;
        }
        throw new CompileException(library
                + (major == 0
                        ? " is damaged or is no bitcode"
                        : " is bitcode from LLVM " + major + ", which LLVM " + Llvm.MAJOR_VERSION
                                + " cannot read without an llvm-dis or clang of that version")
                + failures);
    }

    private static List<Path> tools(List<Path> toolkits) {
        List<Path> tools = new ArrayList<>();
        for (Path toolkit : toolkits) {
            for (String program : List.of("llvm-dis", "clang")) {
                for (String folder : FOLDERS) {
                    ToolkitSearch.findIn(toolkit, folder + Platform.executable(program))
                            .ifPresent(tools::add);
                }
            }
        }
        return tools;
    }

    private static String print(Path tool, Path library, CompileOptions options) {
        List<String> arguments = new ArrayList<>();
        if (String.valueOf(tool.getFileName()).startsWith("clang")) {
            arguments.addAll(List.of("-cc1", "-emit-llvm", "-disable-llvm-passes", "-x", "ir"));
        }
        arguments.addAll(List.of(library.toAbsolutePath().toString(), "-o", TEXT));
        try (ScratchFolder folder = ScratchFolder.create()) {
            var _ = ToolRun.run(tool, arguments, folder, options);
            return new String(folder.read(TEXT), UTF_8);
        }
    }

    private static byte[] translate(String text, String name) {
        KernelModule printed = KernelModule.of("ll", name, text);
        return LlvmThread.call(name, () -> {
            try (var context = new LlvmContext(name)) {
                return Ir.bytes(LLVMWriteBitcodeToMemoryBuffer(Parser.parseCompilerOutput(context, printed)));
            }
        });
    }

    private static boolean parses(KernelModule file) {
        try {
            return BitcodeMagic.starts(file.bytes())
                    && LlvmThread.call(file.name(), () -> {
                        try (var context = new LlvmContext(file.name())) {
                            var _ = Parser.parseCompilerOutput(context, file);
                            return true;
                        }
                    });
        } catch (CompileException unreadable) {
            return false;
        }
    }
}
