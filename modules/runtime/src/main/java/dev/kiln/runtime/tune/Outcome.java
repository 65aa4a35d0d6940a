package dev.kiln.runtime.tune;

import dev.kiln.runtime.Tuning.Origin;
import dev.kiln.target.codec.Decoder;
import dev.kiln.target.codec.Encoder;
import java.nio.BufferUnderflowException;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The result of tuning. A choice is named by its index in the list.
 *
 * @param code the hash of the winner's compiled code, which shows an edit of anything that went into it
 * @param nanos the median times
 * @param misfits why the others were passed over
 */
public record Outcome(
        int winner, long code, Origin origin, SortedMap<Integer, Long> nanos, SortedMap<Integer, String> misfits) {
    byte[] encode() {
        var out = new Encoder().int32(winner).int64(code).int32(nanos.size());
        nanos.forEach((choice, time) -> out.int32(choice).int64(time));
        out.int32(misfits.size());
        misfits.forEach((choice, reason) -> out.int32(choice).text(reason));
        return out.toBytes();
    }

    /** Returns null unless the bytes are an outcome for that many choices. */
    static @Nullable Outcome decode(byte[] bytes, int choices) {
        try {
            var in = new Decoder(bytes);
            var outcome =
                    new Outcome(index(in, choices), in.int64(), Origin.REMEMBERED, new TreeMap<>(), new TreeMap<>());
            for (int left = in.count(); left > 0; left--) {
                outcome.nanos.put(index(in, choices), in.int64());
            }
            for (int left = in.count(); left > 0; left--) {
                outcome.misfits.put(index(in, choices), in.text());
            }
            return outcome;
        } catch (BufferUnderflowException | IndexOutOfBoundsException foreign) {
            return null;
        }
    }

    private static int index(Decoder in, int choices) {
        return Objects.checkIndex(in.int32(), choices);
    }
}
