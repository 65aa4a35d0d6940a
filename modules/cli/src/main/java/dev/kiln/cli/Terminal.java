package dev.kiln.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.cli.log.Debug;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.InvalidPathException;
import java.util.HashSet;
import java.util.Set;

/** The command's two streams. Safe for many threads: what one call prints stays together. */
final class Terminal {
    static final int FAILURE = 1;
    static final int USAGE = 2;

    private static final String ERASE_LINE = "\r\033[K";

    private final OutputStream out;
    private final PrintStream err;
    private final boolean interactive;
    private String progress = "";
    /** As after {@code | head}, which needs no message. */
    private volatile boolean readerLeft;

    Terminal(OutputStream out, OutputStream err, boolean interactive) {
        this.out = out;
        this.err = new PrintStream(err, true, UTF_8);
        this.interactive = interactive;
    }

    /** Writes to stdout. Unlike a {@link PrintStream} it fails when the disk is full. */
    void write(byte[] bytes) {
        try {
            out.write(bytes);
            out.flush();
        } catch (IOException e) {
            readerLeft = "Broken pipe".equals(e.getMessage());
            throw new KilnException("cannot write to standard output: " + SafeFiles.reason(e), e);
        }
    }

    void print(CharSequence text) {
        write(text.toString().getBytes(UTF_8));
    }

    void println(String line) {
        print(line + "\n");
    }

    /** Discards whatever a kernel prints from now on. Closing the process's stdout sends it to the null device. */
    @SuppressWarnings("restricted")
    void endOutput() {
        try {
            // A GPU's driver prints through the C library, which may still hold some of that.
            Linker linker = Linker.nativeLinker();
            linker.downcallHandle(linker.defaultLookup().findOrThrow("fflush"), FunctionDescriptor.ofVoid(ADDRESS))
                    .invokeExact(MemorySegment.NULL);
            out.close();
        } catch (Throwable e) {
            throw new KilnException("cannot close standard output: " + e, e);
        }
    }

    /** Writes lines to stderr, above the progress line. */
    synchronized void note(String text) {
        err.print((progress.isEmpty() ? "" : ERASE_LINE) + text.stripTrailing() + "\n" + progress);
    }

    /** Replaces the progress line, if stderr is a terminal. "" removes it. */
    synchronized void progress(String line) {
        if (interactive) {
            progress = line;
            err.print(ERASE_LINE + line);
        }
    }

    void warnings(GpuBinary binary) {
        Set<String> seen = new HashSet<>();
        for (GpuObject object : binary.objects()) {
            for (Diagnostic warning : object.warnings()) {
                if (seen.add(warning.toString())) {
                    note("kiln: warning: " + warning);
                }
            }
        }
    }

    /** Reports a failure, with the file that it concerns ("" for none), and returns the exit status. */
    synchronized int fail(Throwable failure, String file) {
        String message = describe(failure);
        if (readerLeft) {
            return FAILURE;
        }
        note("kiln: error: " + (message.contains(file) ? "" : file + ": ") + message);
        if (Debug.isOn()) {
            failure.printStackTrace(err);
        }
        return failure instanceof UsageException || failure instanceof InvalidTargetException ? USAGE : FAILURE;
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case KilnException _ -> String.valueOf(failure.getMessage());
            case InvalidPathException e ->
                "cannot use the path '" + e.getInput() + "': " + e.getReason()
                        + ". For letters outside ASCII, set LC_ALL to a UTF-8 locale such as C.UTF-8";
            case OutOfMemoryError _ ->
                "out of memory (" + failure.getMessage() + "). Use less data, or give Java more with -Xmx";
            default -> "unexpected " + failure + ". Set KILN_DEBUG=1 to see where, and report it";
        };
    }
}
