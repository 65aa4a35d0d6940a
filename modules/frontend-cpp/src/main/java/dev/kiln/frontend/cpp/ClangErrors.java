package dev.kiln.frontend.cpp;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds to clang's errors what clang cannot know: that some headers are Kiln's, and that others are missing. */
final class ClangErrors {
    private static final Pattern NOTE = Pattern.compile("^(.+?):(\\d{1,9}):(\\d{1,9}): note: ", Pattern.MULTILINE);
    private static final String MISSING_HEADER = "\nAdd its folder with -I. Standard C++ headers need libstdc++"
            + " (apt install g++). Kiln stands in for the vendors' runtime, fp16, bf16 and cooperative groups headers;"
            + " for any other, compile with nvcc or hipcc and pass the PTX, cubin or hsaco";

    private static final Pattern RUNTIME_NAME =
            Pattern.compile("(undeclared identifier|unknown type name) '(cuda|hip)[A-Z]|in '__kiln_device_properties'");
    private static final String HOST_CODE = "\nKiln knows only the common names of the runtime API, and runs no host"
            + " code. Put this code between #ifndef __KILN__ and #endif";

    private ClangErrors() {}

    static CompileException explain(CompileException failure) {
        return failure.diagnostics().getFirst().line() == 0
                ? failure
                : new CompileException(
                        failure.diagnostics().stream().map(ClangErrors::explain).toList());
    }

    private static Diagnostic explain(Diagnostic error) {
        String file = error.file().orElse("");
        if (error.message().contains("' file not found")) {
            return Diagnostic.error(error.message() + MISSING_HEADER).at(file, error.line(), error.column());
        }
        if (RUNTIME_NAME.matcher(error.message()).find()) {
            return Diagnostic.error(error.message() + HOST_CODE).at(file, error.line(), error.column());
        }
        // A fault inside one of Kiln's templates belongs to the line that used it.
        Matcher note = NOTE.matcher(error.message());
        while (isKilns(file) && note.find()) {
            if (!isKilns(note.group(1))) {
                String cause = error.message().substring(0, error.message().indexOf('\n'));
                return Diagnostic.error(cause)
                        .at(note.group(1), Integer.parseInt(note.group(2)), Integer.parseInt(note.group(3)));
            }
        }
        return error;
    }

    private static boolean isKilns(String file) {
        return file.startsWith(Headers.ROOT.toString()) || file.equals("<scratch space>");
    }
}
