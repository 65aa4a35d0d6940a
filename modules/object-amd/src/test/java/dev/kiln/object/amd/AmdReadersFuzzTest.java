package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;

class AmdReadersFuzzTest {
    @Test
    void whatIsReadCanBeStored() throws IOException, NoSuchAlgorithmException {
        List<byte[]> seeds = List.of(Samples.hsaco(), Samples.bundle(), compressed(Samples.bundle()));
        Fuzz.bytes(seeds, InvalidBinaryException.class, bytes -> {
            GpuBinary binary = GpuBinary.of("fuzzed", Samples.read(bytes));
            assertThatCode(() ->
                            assertThat(GpuBinary.fromBytes(binary.toBytes())).isEqualTo(binary))
                    .doesNotThrowAnyException();
        });
    }

    @Test
    void messagePack() {
        byte[] seed =
                HexFormat.of().parseHex("83a161dc0003c3cd0100d1ff00a162de0001d90163c402ffffa16492ca3f800000d401ff");
        Fuzz.bytes(
                List.of(seed),
                IllegalArgumentException.class,
                bytes -> assertThat(MessagePack.read(ByteBuffer.wrap(bytes))).isNotNull());
    }

    @Test
    void targetIds() {
        Fuzz.text(List.of("gfx90a:sramecc+:xnack-", "gfx11-generic"), InvalidTargetException.class, text -> {
            TargetId id = TargetId.parse(text);
            assertThat(TargetId.parse(id.toString())).isEqualTo(id);
            assertThat(id.chip().isaVersion()).isBetween(9000, 12001);
        });
    }

    private static byte[] compressed(byte[] plain) throws IOException, NoSuchAlgorithmException {
        byte[] packed = new DeflaterInputStream(new ByteArrayInputStream(plain)).readAllBytes();
        ByteBuffer out = ByteBuffer.allocate(24 + packed.length).order(ByteOrder.LITTLE_ENDIAN);
        out.put("CCOB".getBytes(US_ASCII)).putShort((short) 2).putShort((short) 0);
        byte[] bundle = out.putInt(out.capacity())
                .putInt(plain.length)
                .put(MessageDigest.getInstance("MD5").digest(plain), 0, 8)
                .put(packed)
                .array();
        assertThat(Samples.read(bundle)).hasSize(1);
        return bundle;
    }
}
