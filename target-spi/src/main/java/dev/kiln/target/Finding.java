package dev.kiln.target;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One line of {@code kiln doctor}: a tool or library, and where it is or how to get it. Immutable. */
public final class Finding {
    private final String subject;
    private final String detail;
    private final @Nullable String remedy;

    private Finding(String subject, String detail, @Nullable String remedy) {
        this.subject = subject;
        this.detail = detail;
        this.remedy = remedy;
    }

    /** Reports something that is present; the detail is usually its path or version. */
    public static Finding found(String subject, String detail) {
        return new Finding(subject, detail, null);
    }

    /** Reports something that is absent or unusable; the remedy is the command that installs it. */
    public static Finding missing(String subject, String detail, String remedy) {
        return new Finding(subject, detail, remedy);
    }

    /** Returns what was looked for. */
    public String subject() {
        return subject;
    }

    /** Returns whether it is present and usable. */
    public boolean isFound() {
        return remedy == null;
    }

    /** Returns where it is, or what its absence costs. */
    public String detail() {
        return detail;
    }

    /** Returns how to get it, if it is missing. */
    public Optional<String> remedy() {
        return Optional.ofNullable(remedy);
    }

    @Override
    public String toString() {
        return subject + ": " + detail + (remedy == null ? "" : "; " + remedy);
    }
}
