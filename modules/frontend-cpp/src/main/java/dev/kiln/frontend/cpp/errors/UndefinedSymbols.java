package dev.kiln.frontend.cpp.errors;

import dev.kiln.llvm.source.SourceModule;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.util.List;
import java.util.function.Predicate;

/** A target sees no debug information, so its error about a symbol is put at the user's line here. */
public final class UndefinedSymbols {
    private UndefinedSymbols() {}

    /** Takes clang's output as it was, and returns the refusal itself if no error names a symbol that it lacks. */
    public static CompileException place(CompileException refusal, KernelModule ir, Predicate<String> isUsersFile) {
        List<Diagnostic> placed = SourceModule.edit(
                ir,
                module -> refusal.diagnostics().stream()
                        .map(error -> place(error, module, isUsersFile))
                        .toList());
        return placed.equals(refusal.diagnostics()) ? refusal : new CompileException(placed);
    }

    private static Diagnostic place(Diagnostic error, SourceModule module, Predicate<String> isUsersFile) {
        for (String word : error.message().split("[\\s,]+", -1)) {
            var use = module.useOfUndefined(word, isUsersFile);
            if (use.isPresent()) {
                return error.at(use.get().file(), use.get().line(), use.get().column());
            }
        }
        return error;
    }
}
