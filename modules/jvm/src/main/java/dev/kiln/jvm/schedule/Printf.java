package dev.kiln.jvm.schedule;

import java.util.Locale;

/** {@code Gpu.printf}, by the JDK's formatter. */
final class Printf {
    private Printf() {}

    static void print(String format, Object[] values) {
        System.out.print(String.format(Locale.ROOT, format, values));
        System.out.flush();
    }
}
