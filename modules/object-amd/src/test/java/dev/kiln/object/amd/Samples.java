package dev.kiln.object.amd;

import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The output of llc and lld for gfx90a:xnack+. */
final class Samples {
    private Samples() {}

    static byte[] resource(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] hsaco() {
        return resource("sample.hsaco");
    }

    static byte[] bundle() {
        return OffloadBundle.write(CodeObject.read(hsaco(), "sample"));
    }

    static List<GpuObject> read(byte[] bytes) {
        return new AmdObjectReader().read(KernelModule.of("hsaco", "k.hsaco", bytes));
    }
}
