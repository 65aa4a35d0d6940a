package dev.kiln.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** The functions of {@code cub-peer.cu}, on a device's stream and on four of its buffers. */
@SuppressWarnings("restricted")
final class Cub implements AutoCloseable {
    private static final FunctionDescriptor PEER = FunctionDescriptor.of(
            JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private final SymbolLookup library;
    private final Buffer scratch;
    private final Object[] arguments;

    Cub(Device device, Buffer in, Buffer out, Buffer in2, Buffer out2) throws IOException {
        try (var folder = ScratchFolder.create()) {
            Path source = folder.write("cub-peer.cu", Bench.resource("cub-peer.cu"));
            Path built = folder.path().resolve("cub-peer.so");
            Run.of(Needs.tool("nvcc"), "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", "-o", built, source)
                    .output();
            library = SymbolLookup.libraryLookup(built, Arena.global());
        }
        scratch = device.allocate(ElementType.I8, 3 * in.byteSize());
        arguments = new Object[] {
            scratch.address(),
            scratch.byteSize(),
            (int) in.length(),
            in.address(),
            out.address(),
            in2.address(),
            out2.address(),
            device.stream().handle()
        };
    }

    Runnable algorithm(String name) {
        MethodHandle function = Linker.nativeLinker().downcallHandle(library.findOrThrow(name), PEER);
        return () -> Bench.call("CUB", function, arguments);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
