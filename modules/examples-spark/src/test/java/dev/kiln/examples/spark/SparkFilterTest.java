package dev.kiln.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.examples.arrow.Condition;
import dev.kiln.examples.arrow.Value;
import dev.kiln.target.TargetAttribute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class SparkFilterTest {
    @Test
    void executorsInOtherJvmsGiveTheRowsOfSparksOwnFilter() throws IOException {
        Value quantity = Value.longColumn("quantity");
        Value price = Value.doubleColumn("price");
        Condition condition = quantity.times(price)
                .greaterThan(Value.of(900.5))
                .and(quantity.equalTo(Value.of(40)).not())
                .or(price.isNull().and(quantity.lessThan(Value.of(5))));
        String sql = "quantity * price > 900.5d AND quantity != 40 OR price IS NULL AND quantity < 5";
        // Plain "host" is the driver's own CPU, whose features an executor's may lack.
        String baseline = System.getProperty("os.arch").equals("amd64") ? "host:x86-64-v2" : "host";
        List<TargetAttribute> targets = new ArrayList<>();
        List.of("sm_75", "gfx942", baseline).forEach(name -> targets.add(TargetAttribute.parse(name)));
        Kiln.devices().stream().filter(gpu -> gpu.driver().equals("hip")).forEach(gpu -> targets.add(gpu.target()));

        try (SparkSession spark = cluster()) {
            Dataset<Row> orders = spark.range(0, 100_003, 1, 4)
                    .selectExpr(
                            "id",
                            "IF(id % 7 = 0, NULL, id % 53) AS quantity",
                            "CASE WHEN id % 11 = 0 THEN NULL WHEN id % 13 = 0 THEN double('NaN')"
                                    + " ELSE id % 101 * 0.37d END AS price");
            List<Row> expected = orders.filter(sql).collectAsList();
            assertThat(expected).hasSizeBetween(10_000, 90_000);
            assertThat(SparkFilter.filter(orders, condition, targets).collectAsList())
                    .isEqualTo(expected);
            assertThat(ProcessHandle.current().children()).as("the executors").hasSize(2);
        }
    }

    private static SparkSession cluster() throws IOException {
        // A worker wants an installation of Spark, though the executors get every jar from the class path.
        Path home = Path.of(System.getenv("SPARK_HOME"));
        Files.createDirectories(home.resolve("jars"));
        Files.writeString(home.resolve("RELEASE"), "");
        return SparkSession.builder()
                .master("local-cluster[2,1,1024]")
                .appName("kiln")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
                .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
                .config("spark.cores.max", 2)
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config(
                        "spark.executor.extraJavaOptions",
                        "--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=1")
                .getOrCreate();
    }
}
