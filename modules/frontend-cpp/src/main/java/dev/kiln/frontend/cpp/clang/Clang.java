package dev.kiln.frontend.cpp.clang;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.cpp.errors.ClangLog;
import dev.kiln.frontend.cpp.hostcode.HostCode;
import dev.kiln.frontend.cpp.source.Defines;
import dev.kiln.frontend.cpp.source.Dependencies;
import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.frontend.cpp.source.SkippedCode;
import dev.kiln.llvm.LlvmTools;
import dev.kiln.llvm.source.ClangFiles;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolMessages;
import dev.kiln.target.tool.ToolRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Runs clang on one module, again with more help if it needs that. For one thread. */
final class Clang {
    private static final String OUTPUT = "output";
    private static final int MAX_BITCODE_BYTES = 64 << 20;
    private static final String INCLUDED = "included.txt";
    private static final String UTF_16 = "byte order mark detected in '";
    private static final int MANY_WARNINGS = 5;
    private static final List<String> COMMON = List.of(
            "-fcuda-is-device",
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
            IrAttributes.SOURCE_ORDER,
            "-debug-info-kind=limited",
            "-fdebug-compilation-dir=.",
            "-nostdsysteminc",
            "-nobuiltininc",
            "-sys-header-deps",
            "-header-include-file",
            INCLUDED,
            "-o",
            OUTPUT);

    private final Request request;
    private final int standard;
    private final HeaderSet headers;
    private final Overlay overlay;
    private final ScratchFolder folder;
    private final Path source;
    private final Defines defines;
    private boolean quiet;
    private String log = "";
    private List<Diagnostic> warnings = List.of();

    Clang(Request request, int standard, HeaderSet headers, Overlay overlay, ScratchFolder folder) {
        this.request = request;
        this.standard = standard;
        this.headers = headers;
        this.overlay = overlay;
        this.folder = folder;
        source = request.module().folder().orElse(Overlay.ROOT).resolve("kiln-input.cpp");
        defines = Defines.of(request.module().defines());
    }

    /** Returns the IR of the module with this code after it. */
    KernelModule compile(String afterText) {
        Optional<HostCode> hostCode = headers.hostCode();
        while (true) {
            String text = hostCode.map(HostCode::edited).orElse(request).namedText();
            overlay.put(source, (defines.text() + text + afterText).getBytes(UTF_8));
            KernelModule ir;
            try {
                ir = run(List.of());
            } catch (CompileException e) {
                Diagnostic first = e.diagnostics().getFirst();
                if (first.line() == 0 && silenceWarnings()) {
                    continue;
                }
                // Unless it crashed or was stopped, clang ends by counting the errors. A few of them have no line.
                if (first.line() == 0 && !log.contains(" generated when compiling")) {
                    throw e;
                }
                if (!decodeHeader(first.message()) && !headers.adapt(e, log)) {
                    List<Diagnostic> errors = forUser(e.diagnostics());
                    throw new CompileException(
                            hostCode.map(host -> host.causes(errors)).orElse(errors));
                }
                continue;
            }
            hostCode.ifPresent(host -> host.check(ir, argument -> run(List.of(argument))));
            return ir;
        }
    }

    /** Adds the last run's warnings, and the files that decided it. */
    Translation describe(Translation translation) {
        List<Path> included = new ArrayList<>();
        // A quote or a backslash in a name has a backslash before it.
        for (String line : new String(folder.read(INCLUDED), UTF_8).lines().toList()) {
            included.add(Path.of(line.replace("\\\"", "\"").replace("\\\\", "\\")));
        }
        var dependencies = Dependencies.of(request, included, headers.systemFolders());
        List<Diagnostic> all = new ArrayList<>(forUser(warnings));
        headers.hostCode().ifPresent(host -> all.addAll(host.warnings()));
        all.addAll(SkippedCode.warnings(request, dependencies.userTexts()));
        return translation.withDependencies(dependencies.files()).withWarnings(all);
    }

    private KernelModule run(List<String> more) {
        KernelModule module = request.module();
        // A toolkit's clang may be newer than Kiln's LLVM, which then reads only its text.
        boolean bitcode = ClangFiles.isBundled(request.options());
        List<String> arguments = new ArrayList<>(List.of("-cc1", "-aux-triple", Headers.hostTriple()));
        arguments.addAll(Dialect.arguments(module.language(), request.target(), request.attribute()));
        arguments.addAll(COMMON);
        Collections.addAll(arguments, "-std=gnu++" + standard, bitcode ? "-emit-llvm-bc" : "-emit-llvm");
        if (quiet) {
            // Unlike -w, this leaves a later -Werror=NAME its effect.
            arguments.add("-Wno-everything");
        }
        arguments.addAll(headers.arguments());
        arguments.addAll(more);
        arguments.addAll(defines.arguments());
        Collections.addAll(arguments, "-ivfsoverlay", overlay.write(), source.toString());
        folder.write(INCLUDED, new byte[0]);
        try (var run = ToolRun.start(LlvmTools.clang(request.options()), arguments, folder)) {
            try {
                warnings = ToolMessages.await(run, request.options(), source.toString(), module.name());
            } finally {
                log = run.log().replace(source.toString(), module.name());
            }
        }
        if (bitcode && folder.path().resolve(OUTPUT).toFile().length() > MAX_BITCODE_BYTES) {
            throw request.error("it compiles to more than " + (MAX_BITCODE_BYTES >> 20) + " MiB of bitcode. Split it");
        }
        return module.withSource(bitcode ? "bc" : "ll", folder.read(OUTPUT));
    }

    private List<Diagnostic> forUser(List<Diagnostic> messages) {
        return messages.isEmpty() ? messages : new ClangLog(log, headers.systemFolders()).forUser(messages);
    }

    /** Only so many messages are read, and warnings may have crowded the errors out. */
    private boolean silenceWarnings() {
        if (quiet || log.split(": warning: ", MANY_WARNINGS + 1).length <= MANY_WARNINGS) {
            return false;
        }
        quiet = true;
        return true;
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
}
