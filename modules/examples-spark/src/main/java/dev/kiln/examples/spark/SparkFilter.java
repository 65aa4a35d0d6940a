package dev.kiln.examples.spark;

import dev.kiln.examples.arrow.ArrowFilter;
import dev.kiln.examples.arrow.Condition;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The driver's half: it compiles once, and needs no GPU. */
public final class SparkFilter {
    private SparkFilter() {}

    /** Returns the rows that pass. Give a target for each kind of device in the cluster. */
    public static Dataset<Row> filter(Dataset<Row> rows, Condition condition, List<TargetAttribute> targets) {
        Broadcast<ArrowFilter> filter = JavaSparkContext.fromSparkContext(
                        rows.sparkSession().sparkContext())
                .broadcast(ArrowFilter.compile(condition, targets));
        MapPartitionsFunction<Row, Row> task = partition -> Partitions.filter(partition, filter.value());
        return rows.mapPartitions(task, rows.encoder());
    }
}
