package com.example;

import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.FloatView2D;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

// The source of prebuilt-0.2.0.jar, which Kiln 0.2.0's Maven plug-in built and which is never written again. Its POM is inside it.
public class Second {
    record Point(float x, Half weight) {}

    record Layer(FloatView weights, float bias, DoubleUnaryOperator activation) {}

    static void weigh(Point[] points, FloatView2D out) {
        Point point = points[Gpu.threadIdX()];
        out.set(0, Gpu.threadIdX(), point.x() * point.weight().toFloat());
    }

    static void forward(Layer layer, float[] y) {
        int i = Gpu.threadIdX();
        y[i] = (float) layer.activation().applyAsDouble(layer.weights().get(i) * y[i] + layer.bias());
    }

    static void scale(int factor, float[] y) {
        y[Gpu.threadIdX()] *= factor;
    }

    /** Is the build's warm-up too. */
    static void run(Device device) {
        Grid three = Grid.blocks(1).withBlock(3);
        Point[] points = {new Point(1, Half.of(2)), new Point(2, Half.of(2)), new Point(3, Half.of(0.5f))};
        try (Buffer all = device.upload(points);
                Buffer w = device.upload(new float[] {1, -2, 4});
                Buffer y = device.upload(new float[3])) {
            device.kernel(Second::weigh).launch(three, all, y.reshape(1, 3));
            print("records", y);
            device.kernel(Second::forward).launch(three, new Layer(w.floats(), 1, v -> Math.max(v, 0)), y);
            print("object", y);
            device.withConstant(0, 10).kernel(Second::scale).launch(three, y);
            print("constant", y);
            FloatView view = y.floats();
            device.kernel(() -> view.set(Gpu.threadIdX(), view.get(Gpu.threadIdX()) + 1)).launch(three);
            print("captured view", y);
        }
    }

    public static void main(String[] args) {
        try (Device device = Devices.load().open(args[0])) {
            run(device);
        }
    }

    private static void print(String what, Buffer buffer) {
        System.out.println(what + ": " + Arrays.toString(buffer.toFloatArray()));
    }
}
