package dev.kiln.cli.log;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Prints warnings and errors as the command's own. */
final class StderrLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return Debug.isOn();
    }

    @Override
    public boolean isInfoEnabled() {
        return Debug.isOn();
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return LegacyAbstractLogger.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] values,
            @Nullable Throwable cause) {
        String kind = level == Level.WARN ? "warning" : level.name().toLowerCase(Locale.ROOT);
        System.err.println("kiln: " + kind + ": " + MessageFormatter.basicArrayFormat(pattern, values)
                + (cause == null ? "" : ": " + cause.getMessage()));
        if (cause != null && Debug.isOn()) {
            cause.printStackTrace(System.err);
        }
    }
}
