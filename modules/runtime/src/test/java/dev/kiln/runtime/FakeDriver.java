package dev.kiln.runtime;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.TargetAttribute;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A third party's driver and resolver, written against the exported SPI alone. */
public class FakeDriver implements Driver, KernelResolver {
    static final long MEMORY = 64 << 20;
    static final TargetAttribute TARGET = TargetAttribute.of("fake", "v2");
    static final String SITES = "index|a.b.Shapes|fill|Shapes.java|12\ndivide|a.b.Shapes|ratio|Shapes.java|30\n"
            + "assert|a.b.Shapes|check|Shapes.java|41\noverflow|a.b.Shapes|sum|Shapes.java|52";

    final List<KernelModule> resolved = new CopyOnWriteArrayList<>();
    volatile FakeContext context;
    volatile TargetAttribute lastTarget;
    volatile TargetAttribute warmed;

    /** Returns source in the fake language: a kernel's name and its parameters. */
    static KernelModule source(String name, String parameters) {
        return KernelModule.of("ll", name, parameters);
    }

    static GpuObject object(String chip, KernelSignature... kernels) {
        return GpuObject.of(
                TARGET.withChip(chip),
                Format.BINARY,
                List.of(kernels).toString().getBytes(UTF_8),
                List.of(kernels));
    }

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return "fake";
    }

    @Override
    public boolean isGpu() {
        return true;
    }

    @Override
    public Discovery discover() {
        return Discovery.of(List.of(DeviceInfo.builder(id(), 0, "Fake", TARGET)
                .totalMemory(MEMORY)
                .maxSharedBytes(100_000)
                .build()));
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        int version = object.target().chip().charAt(1) - '0';
        return version <= 2 ? Fit.of(version) : Fit.none("v" + version + " is too new");
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        context = new FakeContext(this);
        return context;
    }

    @Override
    public void warmUp(TargetAttribute target) {
        warmed = target;
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        resolved.add(module);
        lastTarget = target;
        String parameters = module.language().equals("class") ? "i32, f32, array<f32>" : module.text();
        var kernel = KernelSignature.of(module.name(), Parameter.parseList(parameters))
                .withProperties(Map.of("fault-sites", SITES));
        return Optional.of(GpuBinary.of(module.name(), List.of(object("v2", kernel))));
    }

    void run(String symbol, ByteBuffer arguments, FakeContext device) {
        if (symbol.equals("add")) {
            // add(readonly ptr from, ptr to): to[0] += from[0]
            MemorySegment to = device.at(arguments.getLong(8), 4);
            to.set(
                    JAVA_INT,
                    0,
                    to.get(JAVA_INT, 0) + device.at(arguments.getLong(0), 4).get(JAVA_INT, 0));
        } else if (symbol.equals("throughMaps")) {
            for (int at = 0; at < 16; at += 8) {
                MemorySegment tensor =
                        device.at(device.at(arguments.getLong(at), 8).get(JAVA_LONG, 0), 4);
                tensor.set(JAVA_INT, 0, tensor.get(JAVA_INT, 0) + 1);
            }
        } else if (symbol.startsWith("fail") && arguments.getInt(0) != 0) {
            // fail(i32 site, ptr out, fault)
            MemorySegment record = device.at(arguments.getLong(16), 64);
            record.set(JAVA_INT, 0, arguments.getInt(0));
            record.set(JAVA_LONG, 8, 9);
            record.set(JAVA_LONG, 16, 4);
            MemorySegment.copy(new int[] {1, 2, 3, 4, 5, 6}, 0, record, JAVA_INT, 24, 6);
        }
    }
}
