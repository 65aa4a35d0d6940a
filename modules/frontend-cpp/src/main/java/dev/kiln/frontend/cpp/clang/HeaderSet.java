package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.hostcode.HostCode;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The headers that stand behind the user's for one compile. */
interface HeaderSet {
    /** Returns clang's arguments for the include path and the prelude. */
    List<String> arguments();

    /** Returns the folders on the machine that are on the path and are not the user's. */
    List<Path> systemFolders();

    /** Changes the set in answer to a failed run, and returns whether another run may now succeed. */
    default boolean adapt(CompileException failure, String log) {
        return false;
    }

    /** Returns what the user must know of the changes that were made. */
    default List<Diagnostic> warnings() {
        return List.of();
    }

    /** Returns the last failure, with any change of the set that caused it. */
    default CompileException explain(CompileException failure) {
        return failure;
    }

    /** Returns what must know of each run, if this set stands in for the names that host code uses. */
    default Optional<HostCode> hostCode() {
        return Optional.empty();
    }
}
