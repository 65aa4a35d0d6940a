package dev.kiln.frontend.cpp.route;

import dev.kiln.frontend.cpp.errors.Remedies;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.Comparator;
import java.util.List;

/**
 * A route's refusal of a module, and how far it got.
 *
 * @param rank orders failures of one reach: for a source, the line of its first error
 */
record Failure(Route route, CompileException exception, Reach reach, int rank) {
    enum Reach {
        /** The compiler could not run, or crashed. */
        NOWHERE,
        MISSING_HEADER,
        END_OF_SOURCE,
        /** The source compiled, and has no kernel or was refused by the target. */
        TARGET
    }

    /** Of routes that got equally far, clang says more than nvcc, and knows more names with the toolkit's headers. */
    private static final List<Route> LEAST_TELLING_FIRST = List.of(Route.NVCC, Route.BUILTIN, Route.TOOLKIT);

    static Comparator<Failure> byProgress() {
        return Comparator.comparing(Failure::reach)
                .thenComparingInt(Failure::rank)
                .thenComparingLong(failure -> -failure.faultyLines())
                .thenComparingInt(failure -> LEAST_TELLING_FIRST.indexOf(failure.route));
    }

    static Failure ofSource(Route route, CompileException exception, String file) {
        List<Diagnostic> errors = exception.diagnostics();
        Diagnostic first = errors.getFirst();
        Reach reach = first.line() == 0
                ? Reach.NOWHERE
                : errors.stream()
                                .anyMatch(error -> Remedies.missingHeader(error).isPresent())
                        ? Reach.MISSING_HEADER
                        : Reach.END_OF_SOURCE;
        // Headers are mostly included at the top, and the kernel's name is checked last.
        int line = first.file().orElse("").equals(file) ? first.line() : 0;
        return new Failure(route, exception, reach, Request.blamesKernelName(exception) ? Integer.MAX_VALUE : line);
    }

    /** A target's refusals are mostly alike, and the first is the plainest. */
    static Failure ofTarget(Route route, CompileException exception, int earlierFailures) {
        return new Failure(route, exception, Reach.TARGET, -earlierFailures);
    }

    private long faultyLines() {
        return exception.diagnostics().stream()
                .map(error -> List.of(error.file(), error.line()))
                .distinct()
                .count();
    }
}
