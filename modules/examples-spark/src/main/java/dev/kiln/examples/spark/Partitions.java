package dev.kiln.examples.spark;

import dev.kiln.Kiln;
import dev.kiln.examples.arrow.ArrowFilter;
import dev.kiln.runtime.Device;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;

/** The executor's half: it runs the object that suits its own device, and compiles nothing. */
final class Partitions {
    private static final int BATCH_ROWS = 1 << 14;

    /** Opened by this JVM's first task and shared by the rest, so that the code is loaded once. */
    private static final Device DEVICE = Kiln.defaultDevice();

    private Partitions() {}

    static Iterator<Row> filter(Iterator<Row> partition, ArrowFilter filter) {
        return Stream.iterate(partition, Iterator::hasNext, rest -> rest)
                .map(Iterator::next)
                .gather(Gatherers.windowFixed(BATCH_ROWS))
                .flatMap(rows -> Arrays.stream(select(rows, filter)).mapToObj(rows::get))
                .iterator();
    }

    private static int[] select(List<Row> rows, ArrowFilter filter) {
        try (var allocator = new RootAllocator();
                var batch = new VectorSchemaRoot(filter.columns().stream()
                        .map(name -> emptyColumn(
                                name, rows.getFirst().schema().apply(name).dataType(), allocator))
                        .toList())) {
            for (FieldVector column : batch.getFieldVectors()) {
                fill(column, rows);
            }
            batch.setRowCount(rows.size());
            return filter.select(DEVICE, batch);
        }
    }

    private static FieldVector emptyColumn(String name, DataType type, BufferAllocator allocator) {
        return switch (type) {
            case LongType _ -> new BigIntVector(name, allocator);
            case DoubleType _ -> new Float8Vector(name, allocator);
            default -> throw new IllegalArgumentException(name + " is " + type + ". Cast it to long or double");
        };
    }

    private static void fill(FieldVector column, List<Row> rows) {
        int field = rows.getFirst().fieldIndex(column.getName());
        for (int i = 0; i < rows.size(); i++) {
            switch (rows.get(i).get(field)) {
                case Long value -> ((BigIntVector) column).setSafe(i, value);
                case Double value -> ((Float8Vector) column).setSafe(i, value);
                case null, default -> column.setNull(i);
            }
        }
    }
}
