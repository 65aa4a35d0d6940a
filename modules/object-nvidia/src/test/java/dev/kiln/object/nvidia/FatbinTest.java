package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FatbinTest {
    @TempDir
    Path folder;

    private static List<GpuObject> read(byte[] bytes) {
        return new NvidiaObjectReader().read(KernelModule.of("fatbin", "k.fatbin", bytes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "speed", "balance", "size"})
    void givesAnObjectForEachArchitecture(String mode) throws IOException {
        List<String> flags = List.of("--compress-all", "--compress-mode=" + mode);
        List<GpuObject> objects = read(new Samples(folder).fatbin(flags, "sm_75", "sm_90a", "sm_100f"));

        assertThat(objects).map(o -> o.target().chip()).containsExactly("sm_75", "sm_90a", "sm_100f");
        KernelSignature mixed = objects.getFirst().kernel("mixed");
        assertThat(mixed.toString()).contains("ptr, f64");
        assertThat(mixed.properties()).containsKey(KernelSignature.REGISTERS);
        Path part =
                Files.write(folder.resolve("part.fatbin"), objects.getFirst().bytes());
        assertThat(Samples.tool("cuobjdump", "-lelf", "-lptx", part).out().lines())
                .hasSize(2)
                .allMatch(line -> line.contains("sm_75"));
    }

    @Test
    void keepsTheBytesOfOneArchitecture() throws IOException {
        byte[] fatbin = new Samples(folder).fatbin(List.of(), "sm_75");
        assertThat(read(fatbin)).singleElement().extracting(GpuObject::bytes).isEqualTo(fatbin);
    }

    /** Text of many blocks, with long runs and noise, reaches the rarer forms of both codecs. */
    @ParameterizedTest
    @ValueSource(strings = {"speed", "balance", "size", "default"})
    void unpacksWhatFatbinaryPacked(String mode) throws IOException {
        var random = new Random(7);
        var text = new StringBuilder(Samples.PTX);
        for (int i = 0; i < 400; i++) {
            int variety = i % 100 == 0 ? 1 : 1 + random.nextInt(i < 200 ? 3 : 250);
            text.append(".global .b8 v").append(i).append("[] = {0");
            for (int n = variety == 1 && i % 200 == 0 ? 150_000 : random.nextInt(2000); n > 0; n--) {
                text.append(',').append(random.nextInt(variety));
            }
            text.append("};\n");
        }
        Path ptx = Files.writeString(folder.resolve("large.ptx"), text);
        assertThat(packAndUnpack(ptx, mode))
                .isEqualTo(packAndUnpack(ptx, "none"))
                .hasSizeGreaterThan(1_000_000);
    }

    private String packAndUnpack(Path ptx, String mode) throws IOException {
        Path fatbin = folder.resolve(mode + ".fatbin");
        Samples.tool(
                "fatbinary",
                "-64",
                "--compress-mode=" + mode,
                "--image3=kind=ptx,sm=75,file=" + ptx,
                "--create",
                fatbin);
        assertThat(Files.size(fatbin) < Files.size(ptx) * 0.9).isEqualTo(!mode.equals("none"));
        Image image = Fatbin.parse(Files.readAllBytes(fatbin), mode).images().getFirst();
        return new String(((Ptx) image).bytes(), UTF_8);
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        byte[] whole = new Samples(folder).fatbin(List.of(), "sm_75");
        for (int length = 0; length < whole.length; length += 5) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut))
                    .isInstanceOf(InvalidBinaryException.class)
                    .hasMessageContaining("k.fatbin");
        }
    }
}
