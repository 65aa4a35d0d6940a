package com.example;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;

final class Scale {
    static void scale(int factor, int[] x) {
        x[Gpu.globalIdX()] *= factor;
    }

    static void warmUp(Device device) {
        device.withConstant(0, 10).kernel(Scale::scale);
    }
}
