package dev.kiln.frontend.cpp.errors;

import dev.kiln.target.Diagnostic;

/** Where a message points. */
record Place(String file, int line, int column) {
    static Place of(Diagnostic message) {
        return new Place(message.file().orElse(""), message.line(), message.column());
    }

    /** Returns a message here, as grave as another and with this text. */
    Diagnostic say(Diagnostic like, String text) {
        return (like.isError() ? Diagnostic.error(text) : Diagnostic.warning(text)).at(file, line, column);
    }
}
