package dev.kiln.object.amd;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.spi.ObjectReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads hsacos and offload bundles. Tools give either one either extension, so the bytes decide. */
public final class AmdObjectReader implements ObjectReader {
    /** Called by {@link java.util.ServiceLoader}. */
    public AmdObjectReader() {}

    @Override
    public Set<String> languages() {
        return Set.of("hsaco", "fatbin");
    }

    /** A bundle of several code objects is taken apart, so that each has its own target and kernel table. */
    @Override
    public List<GpuObject> read(KernelModule file) {
        byte[] bytes = file.bytes();
        List<CodeObject> codes = CodeObject.readAll(bytes, file.name());
        if (codes.size() == 1 && OffloadBundle.hasMagic(bytes)) {
            return List.of(codes.getFirst().describe(Format.FATBIN, bytes));
        }
        List<GpuObject> objects = new ArrayList<>();
        for (CodeObject code : codes) {
            objects.add(code.describe(Format.BINARY, code.bytes()));
        }
        return objects;
    }
}
