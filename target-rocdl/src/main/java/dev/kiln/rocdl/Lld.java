package dev.kiln.rocdl;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One run of the linker. Nearly all of its time is start-up, so it is started before its input exists, and waits for
 * it on stdin. If the JVM dies, stdin closes and the linker ends. For one thread at a time.
 */
final class Lld implements AutoCloseable {
    private static final String OUTPUT = "kernel.hsaco";

    private final ScratchFolder folder;
    private final ToolRun run;

    private Lld(ScratchFolder folder, ToolRun run) {
        this.folder = folder;
        this.run = run;
    }

    static Lld start(Path program, List<String> extraArguments) {
        List<String> arguments = new ArrayList<>(List.of("-shared", "--no-undefined", "--threads=1"));
        arguments.addAll(extraArguments);
        arguments.addAll(List.of("/dev/stdin", "-o", OUTPUT));
        ScratchFolder folder = ScratchFolder.create();
        try {
            return new Lld(folder, ToolRun.start(program, arguments, folder));
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** Turns an object file into an hsaco. What the linker prints becomes a warning. */
    Serialized link(Serialized object, CompileOptions options) {
        try {
            run.input().write(object.bytes());
        } catch (IOException endedEarly) {
            // Its status and log say why.
        }
        run.await(options);
        String log = run.requireSuccess();
        Serialized linked = object.withCode(Format.BINARY, folder.read(OUTPUT));
        return log.isEmpty() ? linked : linked.withWarnings(List.of(Diagnostic.warning(log)));
    }

    @Override
    public void close() {
        run.close();
        folder.close();
    }
}
