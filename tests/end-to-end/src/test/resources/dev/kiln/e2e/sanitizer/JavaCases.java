import dev.kiln.gpu.Gpu;

/** What is particular to Java. The class Case explains the comments. They are compiled without checks, and in[i] is i. */
class JavaCases {
    // INVALID_ACCESS: byte 508 of the shared array of JavaCases.java:7, which has 508 bytes
    static void intoTheNextSizedArray(int[] in, int[] out) {
        int[] first = Gpu.sharedInts(Gpu.blockDimX() - 1);
        int[] second = Gpu.sharedInts(Gpu.blockDimX());
        second[Gpu.threadIdX()] = 0;
        first[Gpu.threadIdX()] = 1; // here
    }

    // INVALID_ACCESS: byte -4 of the shared array
    static void intoThePreviousArray(int[] in, int[] out) {
        int[] first = Gpu.sharedInts(128);
        int[] second = Gpu.sharedInts(Gpu.blockDimX());
        first[Gpu.threadIdX()] = 0;
        second[-1] = 1; // here
    }

    // INVALID_ACCESS: byte 16 of a local variable
    static void pastALocalArray(int[] in, int[] out) {
        int[] counts = new int[4];
        counts[in[Gpu.threadIdX()]]++; // here
        out[Gpu.globalIdX()] = counts[0];
    }

    // INVALID_ACCESS: JavaCases.java:34, called from JavaCases.java:30
    static void inAHelper(int[] in, int[] out) {
        out[Gpu.globalIdX()] = last(in);
    }

    private static int last(int[] values) {
        return values[values.length];
    }

    // correct
    static void subgroupBarrier(int[] in, int[] out) {
        int[] lanes = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        for (int round = 0; round < 3; round++) {
            lanes[t] = round + t;
            Gpu.subgroupBarrier();
            out[Gpu.globalIdX()] += lanes[t ^ 31];
            Gpu.subgroupBarrier();
        }
    }

    // RACE: shared memory
    static void subgroupBarrierOnOnePath(int[] in, int[] out) {
        int[] lanes = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        lanes[t] = t; // here
        if (t % 2 == 0) {
            Gpu.subgroupBarrier();
            out[Gpu.globalIdX()] = lanes[t ^ 1]; // here
        }
    }

    // correct
    static void swapLoop(int[] in, int[] out) {
        int old;
        do {
            old = out[0];
        } while (!Gpu.atomicCompareAndSet(out, 0, old, 3 * old + 1));
    }

    // correct
    static void gridBarrier(int[] in, int[] out) {
        in[Gpu.globalIdX()] = 1;
        Gpu.barrier();
        if (Gpu.threadIdX() == 0) {
            Gpu.fence();
            Gpu.atomicAdd(out, 0, 1);
            while (Gpu.atomicGet(out, 0) < Gpu.gridDimX()) {}
            Gpu.fence();
        }
        Gpu.barrier();
        Gpu.atomicAdd(out, 1, in[255 - Gpu.globalIdX()]);
    }
}
