import dev.kiln.gpu.Gpu;

// The source of version-1.kiln, which is never written again:
// kiln compile Mirror.java -t host:x86-64 -t sm_75 -t gfx942 -o version-1.kiln
class Mirror {
    static void mirror(float scale, float[] x, float[] y) {
        float[] tile = Gpu.sharedFloats(4);
        int t = Gpu.threadIdX();
        tile[t] = x[Gpu.globalIdX()];
        Gpu.barrier();
        y[Gpu.globalIdX()] = scale * tile[3 - t];
    }
}
