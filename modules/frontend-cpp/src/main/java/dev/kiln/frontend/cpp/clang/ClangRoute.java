package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.errors.ClangLog;
import dev.kiln.frontend.cpp.errors.UndefinedSymbols;
import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.ScratchFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates a module to LLVM IR. Each method throws {@link CompileException} with errors at the user's lines. */
public final class ClangRoute {
    private ClangRoute() {}

    public static Translation withBuiltinHeaders(Request request, int standard) {
        return translate(request, standard, overlay -> new BuiltinHeaders(request, standard, overlay));
    }

    public static Translation withToolkitHeaders(Request request, int standard, CudaToolkit toolkit) {
        return translate(request, standard, overlay -> new ToolkitHeaders(request, toolkit, overlay));
    }

    /** Returns whether the machine has the C++ library that a toolkit's headers include. */
    public static boolean hasStandardLibrary() {
        return !Headers.systemFolders().isEmpty();
    }

    private static Translation translate(Request request, int standard, Function<Overlay, HeaderSet> headers) {
        StepTimer timer = StepTimer.start(request.attribute(), request.options());
        try (var folder = ScratchFolder.create()) {
            var overlay = new Overlay(folder);
            HeaderSet set = headers.apply(overlay);
            var clang = new Clang(request, standard, set, overlay, folder);
            ClangIr ir;
            try {
                ir = compile(clang, request);
            } catch (CompileException failure) {
                throw set.explain(failure);
            }
            if (!ir.hasKernel()) {
                request.acceptNoKernel();
            }
            Translation translation = clang.describe(Translation.of(ir.module()));
            List<Diagnostic> warnings = new ArrayList<>(set.warnings());
            warnings.addAll(translation.warnings());
            return translation.withWarnings(warnings).withFallback(refusal -> {
                throw UndefinedSymbols.place(refusal, ir.output(), new ClangLog("", set.systemFolders())::isUsers);
            });
        } finally {
            timer.finished("clang");
        }
    }

    /** Taking the address of the wanted kernel instantiates it, and shows its symbol however its name was spelled. */
    private static ClangIr compile(Clang clang, Request request) {
        String wanted = request.wantedInstance().orElse(null);
        if (wanted == null) {
            return ClangIr.of(clang.compile(""), request);
        }
        try {
            String mention = Request.afterText("__device__ auto *" + ClangIr.WANTED + " = &" + wanted + ";");
            return ClangIr.of(clang.compile(mention), request);
        } catch (CompileException failure) {
            if (!Request.blamesKernelName(failure)) {
                throw failure;
            }
            // The name may lack the namespace of an instance that the file makes itself.
            var ir = ClangIr.of(clang.compile(""), request);
            if (!ir.hasWantedKernel()) {
                throw failure;
            }
            return ir;
        }
    }
}
