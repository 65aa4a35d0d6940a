package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Copies of 256 MiB, each until it is complete, in turns with the same from C. */
final class CopyRate {
    private static final int BYTES = 256 << 20;
    private static final int ROUNDS = 4;

    private record Row(String name, String peerLabel, Runnable copy, Samples ours, Samples theirs) {
        Row(String name, String peerLabel, Runnable copy) {
            this(name, peerLabel, copy, new Samples(), new Samples());
        }
    }

    private CopyRate() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var buffer = device.allocate(ElementType.F32, BYTES / Float.BYTES);
                var pinned = device.allocatePinned(BYTES)) {
            Path peer = Bench.driverPeer(folder);
            float[] array = new float[BYTES / Float.BYTES];
            List<Row> rows = List.of(
                    new Row(
                            "256 MiB to the GPU, pinned",
                            "pinned-in",
                            () -> buffer.copyFrom(pinned.segment()).device().synchronize()),
                    new Row("256 MiB from the GPU, pinned", "pinned-out", () -> buffer.copyTo(pinned.segment())),
                    new Row(
                            "256 MiB to the GPU, Java array",
                            "pageable-in",
                            () -> buffer.copyFrom(array).device().synchronize()),
                    new Row("256 MiB from the GPU, Java array", "pageable-out", () -> buffer.copyTo(array)));
            for (int round = 0; round < ROUNDS; round++) {
                String output = Run.of(peer, "copy").output();
                for (Row row : rows) {
                    row.theirs().addFrom(output, row.peerLabel());
                    row.ours().time(5, 15, _ -> row.copy().run());
                }
            }
            rows.forEach(row -> row.ours().report(row.name(), "C " + row.peerLabel(), row.theirs()));
        }
    }
}
