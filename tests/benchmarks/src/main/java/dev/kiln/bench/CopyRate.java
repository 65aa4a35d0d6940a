package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;

/** Copies of 256 MiB, each until it is complete, beside the same from C. */
final class CopyRate {
    private static final int BYTES = 256 << 20;

    private CopyRate() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var buffer = device.allocate(ElementType.F32, BYTES / Float.BYTES);
                var pinned = device.allocatePinned(BYTES)) {
            String peer = Run.of(Bench.driverPeer(folder), "copy").output();
            float[] array = new float[BYTES / Float.BYTES];
            compare(
                    "256 MiB to the GPU, pinned",
                    peer,
                    "pinned-in",
                    () -> buffer.copyFrom(pinned.segment()).device().synchronize());
            compare("256 MiB from the GPU, pinned", peer, "pinned-out", () -> buffer.copyTo(pinned.segment()));
            compare(
                    "256 MiB to the GPU, Java array",
                    peer,
                    "pageable-in",
                    () -> buffer.copyFrom(array).device().synchronize());
            compare("256 MiB from the GPU, Java array", peer, "pageable-out", () -> buffer.copyTo(array));
        }
    }

    private static void compare(String row, String peer, String label, Runnable copy) {
        Samples.of(5, 15, _ -> copy.run()).report(row, "C " + label, new Samples().addFrom(peer, label));
    }
}
