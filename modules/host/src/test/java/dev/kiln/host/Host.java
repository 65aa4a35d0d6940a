package dev.kiln.host;

import dev.kiln.host.codegen.HostTarget;
import dev.kiln.host.device.HostDriver;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Compiles IR for the host and runs it, with no compiler or cache between. */
public final class Host {
    static final HostTarget TARGET = new HostTarget();
    static final Devices DEVICES = Devices.of(List.of(new HostDriver()), List.of());

    private static final String DECLARATIONS = """
            declare i32 @kiln.thread_id.x()
            declare i32 @kiln.thread_id.y()
            declare i32 @kiln.thread_id.z()
            declare i32 @kiln.block_id.x()
            declare i32 @kiln.block_id.y()
            declare i32 @kiln.block_id.z()
            declare i32 @kiln.block_dim.x()
            declare void @kiln.barrier()
            declare i32 @kiln.lane_id()
            declare i32 @kiln.subgroup_size()
            declare i64 @kiln.ballot(i1)
            declare i32 @kiln.shuffle.idx(i32, i32)
            declare i32 @kiln.shuffle.up(i32, i32)
            declare i32 @kiln.shuffle.down(i32, i32)
            declare i32 @kiln.shuffle.xor(i32, i32)
            """;

    private Host() {}

    public static Device open(int subgroupSize) {
        return DEVICES.open("host", DeviceOptions.defaults().withSubgroupSize(subgroupSize));
    }

    public static GpuObject compile(KernelModule module, TargetAttribute target) {
        var options = CompileOptions.defaults().withFormat(Format.BINARY);
        return TARGET.createObject(TARGET.serialize(module, target, options), target, options);
    }

    public static GpuObject compile(String ir) {
        return compile(KernelModule.of("ll", "test.ll", ir), TargetAttribute.parse("host"));
    }

    public static GpuBinary binary(GpuObject object) {
        return GpuBinary.of("test", List.of(object));
    }

    public static Kernel kernel(Device device, String ir) {
        return device.kernel(binary(compile(KernelModule.of("ll", "test.ll", ir), device.target())));
    }

    /** Wraps instructions that see the thread's index as %t, its element of the buffer as %mine, and that value as %x. */
    public static String kernelText(String body, String rest) {
        return DECLARATIONS + rest + """

                define void @test(ptr %data) "kiln.kernel" {
                entry:
                  %t = call i32 @kiln.thread_id.x()
                  %block = call i32 @kiln.block_id.x()
                  %size = call i32 @kiln.block_dim.x()
                  %base = mul i32 %block, %size
                  %i = add i32 %base, %t
                  %mine = getelementptr i32, ptr %data, i32 %i
                  %x = load i32, ptr %mine
                """ + body + "\n  ret void\n}\n";
    }

    /** Runs such instructions over a buffer that counts from 0, and returns the buffer. */
    public static int[] run(int subgroupSize, int blocks, int threads, String body, String rest) {
        try (var device = open(subgroupSize);
                var data = device.upload(IntStream.range(0, blocks * threads).toArray())) {
            kernel(device, kernelText(body, rest))
                    .launch(Grid.blocks(blocks).withBlock(threads).withSharedBytes(4 * threads), data);
            return data.toIntArray();
        }
    }

    public static int[] run(int blocks, int threads, String body, String rest) {
        return run(32, blocks, threads, body, rest);
    }

    public static int[] each(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }
}
