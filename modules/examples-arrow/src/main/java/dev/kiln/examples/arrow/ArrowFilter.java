package dev.kiln.examples.arrow;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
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
 * <p>A program that compiles where it runs needs no binary: {@code device.kernel(ArrowFilter::filter)} takes any tree.
 */
public record ArrowFilter(Condition condition, GpuBinary binary) implements Serializable {
    private static final MethodType FILTER =
            MethodType.methodType(void.class, Planner.Term.class, long[].class, byte[].class, boolean[].class);

    /** The kernel, with one thread for each row. */
    static void filter(Planner.Term<Boolean> test, long[] values, byte[] validity, boolean[] verdicts) {
        int row = Gpu.globalIdX();
        if (row < verdicts.length) {
            Boolean truth = test.at(new Planner.Rows(verdicts.length, values, validity), row);
            verdicts[row] = truth != null && truth;
        }
    }

    /** Compiles the kernel for the condition's tree, for each target. That needs no GPU. */
    public static ArrowFilter compile(Condition condition, List<TargetAttribute> targets) {
        KernelModule module = KernelModule.ofMethod(ArrowFilter.class, "filter", FILTER.descriptorString())
                .withShapeOf(0, new Planner(condition).root);
        return new ArrowFilter(condition, Kiln.compiler().compile(module, targets, CompileOptions.defaults()));
    }

    /** Returns the names of the columns that it reads. */
    public List<String> columns() {
        return new Planner(condition).columns.stream().map(Value.Column::name).toList();
    }

    /** Returns the indices of the rows that pass, in order. The device loads the code once, however many batches follow. */
    public int[] select(Device device, VectorSchemaRoot batch) {
        var plan = new Planner(condition);
        int rows = batch.getRowCount();
        int bitmapBytes = Math.ceilDiv(rows, 8);
        int columns = plan.columns.size();
        if (rows == 0) {
            return new int[0];
        }
        try (Buffer values = device.allocate(ElementType.I64, columns, rows);
                Buffer validity = device.allocate(ElementType.I8, columns, bitmapBytes);
                Buffer verdicts = device.allocate(ElementType.I8, rows)) {
            for (int i = 0; i < columns; i++) {
                FieldVector column = find(batch, plan.columns.get(i));
                upload(column.getDataBuffer(), values.slice((long) i * rows, rows));
                upload(column.getValidityBuffer(), validity.slice((long) i * bitmapBytes, bitmapBytes));
            }
            device.kernel(binary).launch(Grid.cover(rows), plan.root, values, validity, verdicts);
            boolean[] passed = verdicts.toBooleanArray();
            return IntStream.range(0, rows).filter(row -> passed[row]).toArray();
        }
    }

    private static FieldVector find(VectorSchemaRoot batch, Value.Column wanted) {
        FieldVector column = batch.getVector(wanted.name());
        if (wanted.type().equals(ElementType.F64) ? column instanceof Float8Vector : column instanceof BigIntVector) {
            return column;
        }
        throw new IllegalArgumentException(
                batch.getSchema() + " has no column of " + wanted.type() + " named " + wanted.name());
    }

    /** Arrow's memory is off the heap already, and goes to the device with no copy on the way. */
    private static void upload(ArrowBuf memory, Buffer to) {
        to.copyFrom(MemorySegment.ofBuffer(memory.nioBuffer(0, Math.toIntExact(to.byteSize()))));
    }
}
