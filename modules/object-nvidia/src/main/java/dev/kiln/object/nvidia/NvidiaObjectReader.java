package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.ObjectReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads PTX, cubins and fatbins that any tool made. A fatbin gives an object for each architecture in it. */
public final class NvidiaObjectReader implements ObjectReader {
    /** For {@link java.util.ServiceLoader}. */
    public NvidiaObjectReader() {}

    @Override
    public Set<String> languages() {
        return Set.of("ptx", "cubin", "fatbin");
    }

    @Override
    public List<GpuObject> read(KernelModule file) {
        return switch (file.language()) {
            case "ptx" -> {
                Ptx ptx = readPtx(file);
                yield List.of(object(ptx.architecture(), Format.ASSEMBLY, ptx.bytes(), ptx.kernels()));
            }
            case "cubin" -> {
                Cubin cubin = Cubin.parse(file.bytes(), file.name());
                yield List.of(object(cubin.architecture(), Format.BINARY, file.bytes(), cubin.kernels()));
            }
            default -> readFatbin(file);
        };
    }

    /** Reads PTX in whatever encoding it was saved. */
    public static Ptx readPtx(KernelModule file) {
        return Ptx.parse(file.text().getBytes(US_ASCII), file.name());
    }

    private static List<GpuObject> readFatbin(KernelModule file) {
        List<GpuObject> objects = new ArrayList<>();
        for (Fatbin part : Fatbin.parse(file.bytes(), file.name()).byArchitecture()) {
            objects.add(object(part.images().getFirst().architecture(), Format.FATBIN, part.toBytes(), part.kernels()));
        }
        return objects;
    }

    private static GpuObject object(Architecture chip, Format format, byte[] bytes, List<KernelSignature> kernels) {
        return GpuObject.of(TargetAttribute.of(Architecture.TARGET, chip.toString()), format, bytes, kernels);
    }
}
