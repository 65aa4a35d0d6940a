package dev.kiln.nvptx.tools;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.ScratchFolder;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A run of nvJitLink that starts before its PTX is there, and so sets itself up while LLVM works. That is half of its time
 * for a small kernel.
 *
 * <p>Its assembler takes files beside its input, and opens them once it is set up. The first is a named pipe, at which it
 * waits. That and the input hold only a header. The second file is the module, and the cubin is the one that the module
 * gives by itself. NVIDIA does not document this, so it is kept to the releases that were tried, and to small modules
 * of which the assembler has nothing to say. Any other is assembled in the usual way.
 */
public final class EarlyLink implements AutoCloseable {
    private static final int OLDEST = 12_09;
    private static final int NEWEST = 13_02;
    private static final int MAX_BYTES = 32 << 10;
    private static final int OWNER_ONLY = 0600;
    private static final String GATE = "gate.ptx";
    private static final String HEADER = "header.ptx";
    private static final String MODULE = "module.ptx";

    private final int version;
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final byte[] header;
    private final CompletableFuture<Optional<Path>> folder = new CompletableFuture<>();
    private final CompletableFuture<Optional<Serialized>> result = new CompletableFuture<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    private EarlyLink(int version, TargetAttribute attribute, CompileOptions options) {
        this.version = version;
        this.attribute = attribute;
        this.options = options;
        header = (".version " + PtxVersions.text(version) + "\n.target " + attribute.chip() + "\n.address_size 64\n")
                .getBytes(UTF_8);
    }

    /** Starts a run for PTX of this version, if the options leave the assembler's arguments to Kiln. */
    public static @Nullable EarlyLink start(int version, TargetAttribute attribute, CompileOptions options) {
        if (!Platform.isLinux()
                || !Toolchain.needsAssembler(options)
                || PtxasArguments.of(attribute, options).size() > 1) {
            return null;
        }
        var link = new EarlyLink(version, attribute, options);
        ToolThreads.start(link::run);
        return link;
    }

    /** Returns the cubin, or nothing if the module has to be assembled in the usual way. */
    Optional<Serialized> finish(Ptx ptx) {
        byte[] text = ptx.bytes();
        boolean fits = ptx.version() == version && !ptx.isDebug() && text.length <= MAX_BYTES;
        if (!open(fits ? text : header) || !fits) {
            return Optional.empty();
        }
        return ToolThreads.await("nvJitLink", options, result)
                .filter(cubin -> cubin.warnings().isEmpty());
    }

    /** Waits for a run that got no module, since the library must not be at work when the process exits. */
    @Override
    public void close() {
        if (!opened.isDone()) {
            open(header);
        }
        if (!Thread.currentThread().isInterrupted()) {
            result.copy().completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS).join();
        }
    }

    /** Lets the assembler go on, and returns whether it has the module. */
    private boolean open(byte[] module) {
        if (opened.isDone()) {
            return false;
        }
        // These streams go on through an interrupt, which would otherwise leave the assembler waiting.
        Path files = folder.join().orElse(null);
        try (var gate = files == null ? null : new FileOutputStream(files.resolve(GATE).toFile())) {
            if (files == null || gate == null) {
                return false;
            }
            // The assembler opens each file again, to measure it.
            Files.move(files.resolve(HEADER), files.resolve(GATE), StandardCopyOption.ATOMIC_MOVE);
            try (var out = new FileOutputStream(files.resolve(MODULE).toFile())) {
                out.write(module);
            }
            gate.write(header);
            return true;
        } catch (IOException e) {
            return false;
        } finally {
            opened.complete(true);
        }
    }

    private void run() {
        try {
            Path library = Assemblers.nvJitLinkOf(options).orElse(null);
            if (library != null && isTried(NativeLibrary.load(library))) {
                try (var files = ScratchFolder.create()) {
                    link(library, files);
                }
            }
        } catch (KilnException | IOException _) {
            // The usual way needs no files, and reports whatever else is wrong.
        } finally {
            folder.complete(Optional.empty());
            result.complete(Optional.empty());
        }
    }

    private void link(Path library, ScratchFolder files) throws IOException {
        Path gate = files.path().resolve(GATE);
        files.write(HEADER, header);
        if (!makePipe(gate)) {
            return;
        }
        List<String> arguments = NvJitLinkAssembler.arguments(attribute, options);
        arguments.add(NvJitLinkAssembler.FORWARD + gate);
        arguments.add(NvJitLinkAssembler.FORWARD + files.path().resolve(MODULE));
        folder.complete(Optional.of(files.path()));
        try {
            result.complete(Optional.of(NvJitLinkAssembler.link(library, header, arguments)));
        } finally {
            result.complete(Optional.empty());
            // An assembler that failed at once never came to the pipe, and its writer must not wait for a reader.
            try (var _ = opened.isDone() ? null : new RandomAccessFile(gate.toFile(), "rw")) {
                opened.join();
            }
        }
    }

    private static boolean isTried(NativeLibrary library) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parts = arena.allocate(JAVA_INT, 2);
            library.call("nvJitLinkVersion", parts.address(), parts.address() + Integer.BYTES);
            int release = 100 * parts.getAtIndex(JAVA_INT, 0) + parts.getAtIndex(JAVA_INT, 1);
            return release >= OLDEST && release <= NEWEST;
        }
    }

    private static boolean makePipe(Path file) {
        try (Arena arena = Arena.ofConfined()) {
            return NativeLibrary.callC("mkfifo", arena.allocateFrom(file.toString()).address(), OWNER_ONLY) == 0;
        }
    }
}
