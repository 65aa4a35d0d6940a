import dev.kiln.gpu.Gpu;

// The source of shared-offset.kiln and spirv.kiln, which Kiln 0.2.0 wrote and which are never written again:
// kiln compile Rotate.java -t host:x86-64 -t sm_75 -t gfx942 -o shared-offset.kiln
// kiln compile Rotate.java --plugin kiln-plugin-opencl-0.2.0.jar -t spirv -o spirv.kiln
class Rotate {
    record Pair(int key, float value) {}

    static void rotate(int by, Pair[] pairs) {
        int[] keys = Gpu.sharedInts(Gpu.blockDimX());
        float[] values = Gpu.sharedFloats(pairs.length + 1);
        if (by < 0) throw new IllegalStateException("backwards");
        int t = Gpu.threadIdX();
        keys[t] = pairs[t].key();
        values[t + 1] = pairs[t].value();
        Gpu.barrier();
        int from = (t + by) % keys.length;
        pairs[t] = new Pair(keys[from], Gpu.shuffleXor(values[from + 1], 1));
    }
}
