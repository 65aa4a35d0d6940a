package dev.kiln.nvptx.tools;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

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

    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final String header;
    private final CompletableFuture<Optional<Path>> folder = new CompletableFuture<>();
    private final CompletableFuture<Optional<Serialized>> result = new CompletableFuture<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private boolean hasModule;

    private EarlyLink(int version, TargetAttribute attribute, CompileOptions options) {
        this.attribute = attribute;
        this.options = options;
        header = "\n.version " + PtxVersions.text(version) + "\n.target " + attribute.chip() + "\n.address_size 64\n";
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

    /** Lets the assembler go on with a module, if that is one for this run. */
    public void give(byte[] ptx) {
        String text = ptx.length <= MAX_BYTES ? new String(ptx, ISO_8859_1) : "";
        // A cubin with lines holds the text of the assembler's input, which here is not the module.
        boolean fits = text.contains(header) && !text.contains(".file");
        hasModule = open(fits ? ptx : header.getBytes(ISO_8859_1)) && fits;
    }

    /** Returns the cubin of the module that it was given, or nothing if that has to be assembled in the usual way. */
    Optional<Serialized> cubin() {
        Optional<Serialized> cubin = hasModule ? ToolThreads.await("nvJitLink", options, result) : Optional.empty();
        // Messages would name this run's files.
        return cubin.isPresent() && cubin.get().warnings().isEmpty() ? cubin : Optional.empty();
    }

    /** Waits for a run whose result nobody took, since the library must not be at work when the process exits. */
    @Override
    public void close() {
        if (!opened.isDone()) {
            open(header.getBytes(ISO_8859_1));
        }
        if (!result.isDone()) {
            result.copy()
                    .completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS)
                    .join();
        }
    }

    /** Returns whether the assembler got the module. Streams serve since an interrupt would close a channel. */
    private boolean open(byte[] module) {
        Path files = folder.join().orElse(null);
        if (files == null) {
            opened.complete(true);
            return false;
        }
        try (var gate = new FileOutputStream(files.resolve(GATE).toFile())) {
            // The assembler opens each file a second time, to measure it.
            Files.move(files.resolve(HEADER), files.resolve(GATE), StandardCopyOption.ATOMIC_MOVE);
            try (var out = new FileOutputStream(files.resolve(MODULE).toFile())) {
                out.write(module);
            }
            gate.write(header.getBytes(ISO_8859_1));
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
        byte[] input = header.getBytes(ISO_8859_1);
        files.write(HEADER, input);
        if (!makePipe(gate)) {
            return;
        }
        List<String> arguments = NvJitLinkAssembler.arguments(attribute, options);
        arguments.add(NvJitLinkAssembler.FORWARD + gate);
        arguments.add(NvJitLinkAssembler.FORWARD + files.path().resolve(MODULE));
        folder.complete(Optional.of(files.path()));
        try {
            result.complete(Optional.of(NvJitLinkAssembler.link(library, input, arguments)));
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
            return NativeLibrary.callC(
                            "mkfifo", arena.allocateFrom(file.toString()).address(), OWNER_ONLY)
                    == 0;
        }
    }
}
