import dev.kiln.gpu.*;
import dev.kiln.tile.*;

// The source of tensor-map.kiln, which Kiln 0.2.0 wrote and which is never written again:
// kiln compile Product.java -t sm_90a -t host:x86-64 -o tensor-map.kiln
class Product {
    static void multiply(RecordView2D<BFloat16> a, RecordView2D<BFloat16> b, FloatView2D c) {
        Tile sum = Tile.zeros(64, 32);
        for (var step : Tiles.walk(Matrix.of(a).rows(0, 64), Matrix.of(b).columns(0, 32), 32)) {
            sum = sum.addProduct(step.first(), step.second());
        }
        Matrix.of(c).store(0, 0, sum);
    }
}
