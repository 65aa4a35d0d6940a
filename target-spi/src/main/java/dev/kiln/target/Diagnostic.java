package dev.kiln.target;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An error or a warning from a compile. Immutable. */
public final class Diagnostic implements Serializable {
    private static final long serialVersionUID = 1;

    private final boolean error;
    private final String message;
    private final @Nullable String file;
    private final int line;
    private final int column;

    private Diagnostic(boolean error, String message, @Nullable String file, int line, int column) {
        this.error = error;
        this.message = Objects.requireNonNull(message);
        this.file = file;
        this.line = line;
        this.column = column;
    }

    /** Creates an error. The message gives the cause and the remedy, and may have several lines. */
    public static Diagnostic error(String message) {
        return new Diagnostic(true, message, null, 0, 0);
    }

    /** Creates a warning. */
    public static Diagnostic warning(String message) {
        return new Diagnostic(false, message, null, 0, 0);
    }

    /** Returns this diagnostic with a place. Lines and columns count from 1; 0 means unknown. */
    public Diagnostic at(String file, int line, int column) {
        return new Diagnostic(error, message, Objects.requireNonNull(file), line, column);
    }

    /** Returns false for a warning. */
    public boolean isError() {
        return error;
    }

    /** Returns the text without the place. */
    public String message() {
        return message;
    }

    /** Returns the file or module name. */
    public Optional<String> file() {
        return Optional.ofNullable(file);
    }

    /** Returns the line, or 0. */
    public int line() {
        return line;
    }

    /** Returns the column, or 0. */
    public int column() {
        return column;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Diagnostic that
                && error == that.error
                && message.equals(that.message)
                && Objects.equals(file, that.file)
                && line == that.line
                && column == that.column;
    }

    @Override
    public int hashCode() {
        return Objects.hash(error, message, file, line, column);
    }

    /** Returns {@code file:line:column: message}, less what is unknown. */
    @Override
    public String toString() {
        if (file == null) {
            return message;
        }
        return file + (line > 0 ? ":" + line : "") + (line > 0 && column > 0 ? ":" + column : "") + ": " + message;
    }
}
