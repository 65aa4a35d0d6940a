package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelSignature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CubinTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_86", "sm_90", "sm_90a", "sm_100a", "sm_120"})
    void agreesWithPtxas(String chip) throws IOException {
        Path file = folder.resolve("k.cubin");
        String log = Samples.tool("ptxas", "-v", "-arch", chip, new Samples(folder).ptx(), "-o", file)
                .err();
        Cubin cubin = Cubin.parse(Files.readAllBytes(file), "k.cubin");

        assertThat(cubin.architecture()).hasToString(chip);
        assertThat(cubin.kernels()).hasSize(3);
        for (KernelSignature declared :
                Ptx.parse(Samples.PTX.getBytes(UTF_8), "k.ptx").kernels()) {
            KernelSignature kernel = cubin.kernels().stream()
                    .filter(k -> k.symbol().equals(declared.symbol()))
                    .findFirst()
                    .orElseThrow();
            Matcher used = Pattern.compile("(?s)'" + kernel.symbol()
                            + "'.*?(\\d+) bytes stack.*?Used (\\d+) reg([^\n]*?(\\d+) bytes smem)?")
                    .matcher(log);
            assertThat(used.find()).isTrue();
            assertThat(kernel.properties())
                    .containsAllEntriesOf(declared.properties())
                    .containsAllEntriesOf(Map.of(
                            KernelSignature.LOCAL_BYTES, used.group(1),
                            KernelSignature.REGISTERS, used.group(2),
                            KernelSignature.SHARED_BYTES, used.group(4) == null ? "0" : used.group(4)));
            assertThat(layout(kernel)).isEqualTo(layout(declared));
        }
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        byte[] whole = Files.readAllBytes(new Samples(folder).cubin("sm_90"));
        for (int length = 0; length < whole.length; length += 7) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Cubin.parse(cut, "k.cubin")).isInstanceOf(InvalidBinaryException.class);
        }
    }

    private static List<String> layout(KernelSignature kernel) {
        return IntStream.range(0, kernel.parameters().size())
                .mapToObj(
                        i -> kernel.offset(i) + "+" + kernel.parameters().get(i).size())
                .toList();
    }
}
