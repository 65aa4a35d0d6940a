import dev.kiln.gpu.Gpu;

/** Four mistakes that NVIDIA's compute-sanitizer can find too, each with its repair. They are compiled without checks. */
class Compared {
    // INVALID_ACCESS: out of bounds | reads 4 bytes | byte 1024 of the buffer of parameter 0
    static void differencesToTheEnd(int[] in, int[] out) {
        int i = Gpu.globalIdX();
        int next = in[i + 1]; // here
        out[i] = next - in[i];
    }

    // correct
    static void differences(int[] in, int[] out) {
        int i = Gpu.globalIdX();
        int next = in[Math.min(i + 1, in.length - 1)];
        out[i] = next - in[i];
    }

    // RACE: shared memory | Put a barrier
    static void refillTooEarly(int[] in, int[] out) {
        int[] tile = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        int sum = 0;
        for (int start = 0; start < in.length; start += 128) {
            tile[t] = in[start + t]; // here
            Gpu.barrier();
            sum += tile[127 - t]; // here
        }
        out[Gpu.globalIdX()] = sum;
    }

    // correct
    static void refill(int[] in, int[] out) {
        int[] tile = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        int sum = 0;
        for (int start = 0; start < in.length; start += 128) {
            tile[t] = in[start + t];
            Gpu.barrier();
            sum += tile[127 - t];
            Gpu.barrier();
        }
        out[Gpu.globalIdX()] = sum;
    }

    // RACE: shared memory | make both atomic
    static void addPlainly(int[] in, int[] out) {
        int[] total = Gpu.sharedInts(1);
        if (Gpu.threadIdX() == 0) {
            total[0] = 0;
        }
        Gpu.barrier();
        total[0] += in[Gpu.globalIdX()]; // here
        Gpu.barrier();
        out[Gpu.globalIdX()] = total[0];
    }

    // correct
    static void addAtomically(int[] in, int[] out) {
        int[] total = Gpu.sharedInts(1);
        if (Gpu.threadIdX() == 0) {
            total[0] = 0;
        }
        Gpu.barrier();
        Gpu.atomicAdd(total, 0, in[Gpu.globalIdX()]);
        Gpu.barrier();
        out[Gpu.globalIdX()] = total[0];
    }

    // UNINITIALIZED_READ: thread (4, 0, 0) of block (0, 0, 0) | byte 16 of a shared array
    static void gatherEveryLane(int[] in, int[] out) {
        int[] firsts = Gpu.sharedInts(32);
        int t = Gpu.threadIdX();
        if (t % 32 == 0) {
            firsts[t / 32] = in[t];
        }
        Gpu.barrier();
        int first = firsts[t % 32]; // here
        out[Gpu.globalIdX()] = first + Gpu.shuffleXor(first, 1);
    }

    // correct
    static void gather(int[] in, int[] out) {
        int[] firsts = Gpu.sharedInts(32);
        int t = Gpu.threadIdX();
        if (t % 32 == 0) {
            firsts[t / 32] = in[t];
        }
        Gpu.barrier();
        int first = t % 32 < Gpu.blockDimX() / 32 ? firsts[t % 32] : 0;
        out[Gpu.globalIdX()] = first + Gpu.shuffleXor(first, 1);
    }
}
