package com.example;

import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import dev.kiln.target.GpuBinary;
import java.io.IOException;
import java.util.Arrays;

// The source of prebuilt-0.1.0.jar, which Kiln 0.1.0's Maven plug-in built and which is never written again. Its POM is inside it.
public class First {
    enum Sign { PLUS, MINUS }

    record Line(float slope, float offset) {
        float at(float x) {
            return slope * x + offset;
        }
    }

    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        y[i] += a * x[i];
    }

    static void apply(Line line, Sign sign, FloatView y) {
        int i = Gpu.globalIdX();
        y.set(i, line.at(sign == Sign.PLUS ? y.get(i) : -y.get(i)));
    }

    public static void main(String[] args) throws IOException {
        Grid three = Grid.blocks(1).withBlock(3);
        try (Device device = Devices.load().open(args[0]);
                Buffer x = device.upload(new float[] {1, 2, 3});
                Buffer y = device.upload(new float[] {10, 20, 30});
                var fill = First.class.getResourceAsStream("/META-INF/kiln/fill.kiln")) {
            device.kernel(First::saxpy).launch(three, 2f, x, y);
            print("method", y);
            device.kernel(First::apply).launch(three, new Line(0.5f, 1), Sign.MINUS, y);
            print("record, enum and view", y);
            float least = args.length * -12;
            Line line = new Line(args.length * 2, 0);
            device.kernel((float[] a) -> a[Gpu.threadIdX()] = line.at(Math.max(a[Gpu.threadIdX()], least)) * Gpu.exp(0f))
                    .launch(three, y);
            print("lambda", y);
            device.kernel(GpuBinary.fromBytes(fill.readAllBytes())).launch(three, y, 7f);
            print("file", y);
            try {
                device.kernel(First::saxpy).launch(three, 2f, x.slice(0, 2), y);
                device.synchronize();
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    private static void print(String what, Buffer buffer) {
        System.out.println(what + ": " + Arrays.toString(buffer.toFloatArray()));
    }
}
