package dev.kiln.cli.log;

/** {@code KILN_DEBUG=1} shows stack traces, and every log message. */
public final class Debug {
    private Debug() {}

    public static boolean isOn() {
        String value = System.getenv().getOrDefault("KILN_DEBUG", "");
        return !value.isEmpty() && !value.equals("0");
    }
}
