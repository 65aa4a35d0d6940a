package dev.kiln.frontend.cpp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.LlvmTools;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolMessages;
import dev.kiln.target.tool.ToolRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs clang on one module, again with more help if it needs that. For one thread. */
final class Clang {
    private static final String OUTPUT = "output";
    private static final int MAX_BITCODE_BYTES = 64 << 20;
    private static final String INCLUDED = "included.txt";
    private static final String UTF_16 = "byte order mark detected in '";
    private static final String LONG_LONG = "-D__KILN_LONG_LONG__";
    private static final List<String> COMMON = List.of(
            "-fcuda-is-device",
            "-std=gnu++20",
            "-fgnuc-version=4.2.1",
            "-fcxx-exceptions",
            "-fexceptions",
            "-fno-threadsafe-statics",
            "-fno-sized-deallocation",
            // Kernels pun types freely, and nvcc lets them.
            "-relaxed-aliasing",
            "-Wno-c++11-narrowing",
            "-Wno-register",
            "-Wno-deprecated",
            "-Wno-deprecated-volatile",
            "-fmacro-backtrace-limit=1",
            "-ferror-limit",
            "20",
            // IR that is fit for optimising, which the target then does.
            "-O2",
            "-disable-llvm-passes",
            "-default-function-attr",
            "kiln.source-order",
            "-debug-info-kind=limited",
            "-nostdsysteminc",
            "-nobuiltininc",
            "-sys-header-deps",
            "-header-include-file",
            INCLUDED,
            "-o",
            OUTPUT);

    private final KernelModule module;
    private final List<String> dialect;
    private final ScratchFolder folder;
    private final CompileOptions options;
    private final Overlay overlay;
    private final Path source;
    private final List<String> defines;
    private List<Path> systemFolders = List.of();
    private List<Diagnostic> warnings = List.of();

    Clang(KernelModule module, List<String> dialect, ScratchFolder folder, CompileOptions options) {
        this.module = module;
        this.dialect = new ArrayList<>(dialect);
        this.folder = folder;
        this.options = options;
        overlay = new Overlay(folder);
        source = module.folder().orElse(Headers.ROOT).resolve("kiln-input.cpp");
        Headers.addTo(overlay);
        defines = Defines.arguments(module.defines(), overlay);
    }

    /** Returns the IR. Kiln's headers are tried first, since the machine's take ten times as long to read. */
    KernelModule compile(String text) {
        overlay.put(source, ("#line 1 " + Overlay.quote(module.name()) + "\n" + text + "\n").getBytes(UTF_8));
        while (true) {
            try {
                return run();
            } catch (CompileException e) {
                Diagnostic first = e.diagnostics().getFirst();
                if (first.line() == 0
                        || !(decodeHeader(first.message()) || useLongLong(first.message()) || useSystemHeaders(text))) {
                    throw ClangErrors.explain(e);
                }
            }
        }
    }

    List<Diagnostic> warnings() {
        return warnings;
    }

    List<Path> dependencies(String text) {
        List<String> included = new String(folder.read(INCLUDED), UTF_8).lines().toList();
        return Dependencies.of(text, module, included, systemFolders);
    }

    private KernelModule run() {
        Path clang = LlvmTools.clang(options);
        // A toolkit's clang may be newer than Kiln's LLVM, which then reads only its text.
        boolean bitcode = options.toolkit().filter(clang::startsWith).isEmpty();
        List<String> arguments = new ArrayList<>(List.of("-cc1", "-aux-triple", Headers.hostTriple()));
        arguments.addAll(dialect);
        arguments.addAll(COMMON);
        arguments.add(bitcode ? "-emit-llvm-bc" : "-emit-llvm");
        Collections.addAll(arguments, "-ivfsoverlay", overlay.write());
        arguments.addAll(Headers.arguments(module.includeFolders(), systemFolders));
        arguments.addAll(defines);
        arguments.add(source.toString());
        folder.write(INCLUDED, new byte[0]);
        try (var run = ToolRun.start(clang, arguments, folder)) {
            warnings = ToolMessages.await(run, options, source.toString(), module.name());
        }
        if (bitcode && folder.path().resolve(OUTPUT).toFile().length() > MAX_BITCODE_BYTES) {
            String message = "it compiles to more than " + (MAX_BITCODE_BYTES >> 20) + " MiB of bitcode. Split it";
            throw new CompileException(List.of(Diagnostic.error(message).at(module.name(), 0, 0)));
        }
        return module.withSource(bitcode ? "bc" : "ll", folder.read(OUTPUT));
    }

    /** Clang reads only UTF-8, and names a header that is in UTF-16. */
    private boolean decodeHeader(String message) {
        int start = message.indexOf(UTF_16);
        int end = message.indexOf("', but encoding");
        if (start < 0 || end < start) {
            return false;
        }
        Path header = Path.of(message.substring(start + UTF_16.length(), end));
        if (overlay.has(header)) {
            return false;
        }
        overlay.put(header, Dependencies.read(header).getBytes(UTF_8));
        return true;
    }

    /** Source for NVRTC, which has no stdint.h, often defines the 64-bit types itself, as long long. */
    private boolean useLongLong(String message) {
        return message.startsWith("typedef redefinition") && !dialect.contains(LONG_LONG) && dialect.add(LONG_LONG);
    }

    private boolean useSystemHeaders(String text) {
        if (!systemFolders.isEmpty() || !text.contains("include")) {
            return false;
        }
        systemFolders = Headers.systemFolders();
        return !systemFolders.isEmpty();
    }
}
