package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.errors.ClangLog;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What float2 and its kin are in one HIP compile. They are classes on AMD and plain structs on NVIDIA, and a file may
 * have been written for either. C++20 lets {@code float2(x)} fill one lane of a struct, which must never compile.
 */
final class HipVectors {
    private enum Mode {
        CLASSES,
        /** Clang refuses parentheses here even when it is told to give no warnings. */
        STRUCTS_IN_CPP17,
        /** C++17 was not enough. Every struct made with parentheses is reported. */
        STRUCTS_WITHOUT_PARENTHESES,
        /** The standard has no parentheses for structs, or the file's own are known to be harmless. */
        STRUCTS
    }

    private static final String VECTOR = "'(?:const )?(?:u?(?:char|short|int|long|longlong)|float|double)[234]'";

    /** The ways to initialise a plain struct that a class refuses. */
    private static final Pattern WANTS_STRUCT = Pattern.compile("^chosen constructor is explicit"
            + "|^(?:initialization of non-aggregate type|no viable conversion from '[\\w ]++' to) .*" + VECTOR);

    private static final Pattern BRACED_ARGUMENT = Pattern.compile("convert initializer list argument to .*" + VECTOR);
    private static final Pattern NO_CONSTRUCTOR = Pattern.compile("^no matching (?:constructor|conversion).*" + VECTOR);
    private static final Pattern PARENTHESES = Pattern.compile("^aggregate initialization of type");
    private static final Pattern VECTOR_IN_PARENTHESES = Pattern.compile(PARENTHESES + ".*" + VECTOR);
    private static final Pattern SEVERAL_VALUES = Pattern.compile("but [2-4] were provided");
    private static final String WARNING = "only a plain struct can be initialised like this, so the whole file gets"
            + " CUDA's vectors instead of AMD's: float4 a{7} fills one lane, and float4(7) is an error."
            + " To keep AMD's, use a function such as make_float4 here";

    private final int standard;
    private List<String> linesOfSeveralValues = List.of();
    private Mode mode = Mode.CLASSES;
    private List<Diagnostic> warnings = List.of();

    HipVectors(int standard) {
        this.standard = standard;
    }

    List<String> arguments() {
        return switch (mode) {
            case CLASSES -> List.of("-D__KILN_HIP_VECTORS__");
            case STRUCTS_IN_CPP17 -> List.of("-std=gnu++17");
            case STRUCTS_WITHOUT_PARENTHESES -> List.of("-Werror=c++20-extensions");
            case STRUCTS -> List.of();
        };
    }

    List<Diagnostic> warnings() {
        return warnings;
    }

    /** Where a vector lacks its constructor, adds the line that took it away. */
    CompileException explain(CompileException failure) {
        List<Diagnostic> all = new ArrayList<>(failure.diagnostics());
        if (mode == Mode.CLASSES
                || all.stream().noneMatch(error -> has(error, NO_CONSTRUCTOR) || has(error, VECTOR_IN_PARENTHESES))) {
            return failure;
        }
        all.addAll(warnings);
        return new CompileException(all);
    }

    /** Goes over to structs if one of these errors asks for them, and returns whether it did. */
    boolean useStructs(List<Diagnostic> errors, String log, ClangLog places) {
        if (mode != Mode.CLASSES) {
            return false;
        }
        // An error keeps only its first note, which may be about another overload.
        Optional<Diagnostic> cause = errors.stream()
                .filter(error -> has(error, WANTS_STRUCT) || has(error, BRACED_ARGUMENT))
                .findFirst()
                .or(() -> errors.stream()
                        .filter(error -> error.message().startsWith("no matching")
                                && BRACED_ARGUMENT.matcher(log).find())
                        .findFirst());
        if (cause.isEmpty()) {
            return false;
        }
        Diagnostic at = places.forUser(List.of(cause.get())).getFirst();
        warnings = List.of(Diagnostic.warning(WARNING).at(at.file().orElse(""), at.line(), at.column()));
        mode = standard < 20 ? Mode.STRUCTS : Mode.STRUCTS_IN_CPP17;
        return true;
    }

    /** Allows more of C++20 unless a vector may be made of one value, and returns whether it did. */
    boolean relax(List<Diagnostic> errors, String log) {
        if (mode == Mode.STRUCTS_IN_CPP17
                && errors.stream().noneMatch(error -> has(error, NO_CONSTRUCTOR) && !has(error, SEVERAL_VALUES))) {
            linesOfSeveralValues = lines(errors, NO_CONSTRUCTOR);
            mode = Mode.STRUCTS_WITHOUT_PARENTHESES;
            return true;
        }
        // These errors do not count the values, so each must be one that C++17 has counted.
        List<String> counted = new ArrayList<>(linesOfSeveralValues);
        if (mode == Mode.STRUCTS_WITHOUT_PARENTHESES
                && lines(errors, PARENTHESES).size() == log.split("error: ", -1).length - 1
                && lines(errors, VECTOR_IN_PARENTHESES).stream().allMatch(counted::remove)) {
            mode = Mode.STRUCTS;
            return true;
        }
        return false;
    }

    private static List<String> lines(List<Diagnostic> errors, Pattern pattern) {
        return errors.stream()
                .filter(error -> has(error, pattern))
                .map(error -> error.file().orElse("") + ":" + error.line())
                .toList();
    }

    private static boolean has(Diagnostic error, Pattern pattern) {
        return pattern.matcher(error.message()).find();
    }
}
