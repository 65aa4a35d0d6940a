package dev.kiln.target.portable;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One check of a kernel, as a line of the table that {@link dev.kiln.target.KernelAbi} describes.
 *
 * @param line 0 if it is unknown
 */
public record FaultSite(Kind kind, String owner, String method, String file, int line, String message) {
    /** The kernel property that has a line for each check. */
    public static final String PROPERTY = "fault-sites";

    /** What has failed. */
    public enum Kind {
        /** Its message, if it has one, is the class of the exception. */
        INDEX,
        DIVIDE,
        OVERFLOW,
        ARGUMENT,
        ASSERT,
        /** Its message is the class of a JDK exception, and then perhaps a space and that exception's message. */
        THROW;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Returns the message of a site that throws. */
    public static String thrown(String className, String message) {
        return message.isEmpty() ? className : className + " " + message;
    }

    /** Reads a line of the table, and returns null if it is not one. */
    public static @Nullable FaultSite parse(String text) {
        String[] fields = text.split("\\|", 6);
        for (Kind kind : Kind.values()) {
            if (fields.length >= 5 && fields[0].equals(kind.toString())) {
                int line = fields[4].strip().matches("\\d{1,9}") ? Integer.parseInt(fields[4].strip()) : 0;
                return new FaultSite(kind, fields[1], fields[2], fields[3], line, fields.length > 5 ? fields[5] : "");
            }
        }
        return null;
    }

    /** Returns the line of the table. */
    @Override
    public String toString() {
        return kind + "|" + field(owner) + "|" + field(method) + "|" + field(file) + "|" + line
                + (message.isEmpty() ? "" : "|" + oneLine(message));
    }

    private static String field(String text) {
        return oneLine(text).replace('|', '_');
    }

    static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ').replace('\0', ' ');
    }
}
