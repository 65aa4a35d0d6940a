package dev.kiln.examples.arrow;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.TargetAttribute;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * A compiled condition. It is immutable and belongs to no device, so threads can share it and it can go to another JVM.
 *
 * @param columns the names of the columns that the kernel reads, in the order of its parameters
 */
public record ArrowFilter(GpuBinary binary, List<String> columns) implements Serializable {
    /** Generates the kernel and compiles it for each target. That needs no GPU. */
    public static ArrowFilter compile(Condition condition, List<TargetAttribute> targets) {
        var writer = new FilterWriter(condition);
        return new ArrowFilter(
                Kiln.compiler().compile(writer.module(), targets, CompileOptions.defaults()),
                writer.columns().stream().map(Value.Column::name).toList());
    }

    /** Returns the indices of the rows that pass, in order. The device loads the code once, however many batches follow. */
    public int[] select(Device device, VectorSchemaRoot batch) {
        int rows = batch.getRowCount();
        if (rows == 0) {
            return new int[0];
        }
        List<Buffer> buffers = new ArrayList<>();
        try {
            buffers.add(device.allocate(ElementType.I8, rows));
            for (String name : columns) {
                FieldVector column = batch.getVector(name);
                ElementType type = switch (column) {
                    case BigIntVector _ -> ElementType.I64;
                    case Float8Vector _ -> ElementType.F64;
                    case null, default ->
                        throw new IllegalArgumentException(
                                batch.getSchema() + " has no column of longs or doubles named " + name);
                };
                buffers.add(upload(device, type, column.getDataBuffer(), rows));
                buffers.add(upload(device, ElementType.I8, column.getValidityBuffer(), Math.ceilDiv(rows, 8)));
            }
            List<Object> arguments = new ArrayList<>(List.of(rows));
            arguments.addAll(buffers);
            device.kernel(binary).launch(Grid.cover(rows), arguments.toArray());
            boolean[] verdicts = buffers.getFirst().toBooleanArray();
            return IntStream.range(0, rows).filter(row -> verdicts[row]).toArray();
        } finally {
            buffers.forEach(Buffer::close);
        }
    }

    /** Arrow's memory is off the heap already, and goes to the device with no copy on the way. */
    private static Buffer upload(Device device, ElementType type, ArrowBuf memory, int length) {
        return device.upload(
                type, MemorySegment.ofBuffer(memory.nioBuffer(0, Math.multiplyExact(length, type.size()))));
    }
}
