package dev.kiln.object.nvidia;

/** Which CUDA release reads which PTX. A PTX version is written as one number: 78 for 7.8. */
public final class PtxVersions {
    /** No version that {@link #exists} is higher. */
    public static final int HIGHEST = 99;

    private PtxVersions() {}

    /** Returns "7.8" for 78. */
    public static String text(int version) {
        return version / 10 + "." + version % 10;
    }

    /** Returns whether there is such a version. All of the newest major version are taken to exist. */
    public static boolean exists(int version) {
        return version % 10 <= lastMinor(version / 10);
    }

    private static int lastMinor(int major) {
        return switch (major) {
            case 3 -> 2;
            case 4 -> 3;
            case 5 -> 0;
            case 6 -> 5;
            case 7, 8 -> 8;
            case 9 -> 9;
            default -> -1;
        };
    }

    /** Returns the first CUDA release that reads a PTX version, such as "11.8". */
    public static String firstCuda(int version) {
        int minor = version % 10;
        return switch (version) {
            case 40 -> "6.0";
            case 41 -> "6.5";
            case 42 -> "7.0";
            case 43 -> "7.5";
            case 50 -> "8.0";
            case 60, 61, 62 -> "9." + minor;
            case 63, 64, 65 -> "10." + (minor - 3);
            // CUDA 12.6 brought no new PTX.
            case 86, 87, 88 -> "12." + (minor + 1);
            default -> version < 40 ? "5.0" : version / 10 + 4 + "." + minor;
        };
    }

    /** Returns the newest PTX version that CUDA 11 or later reads, given as the driver does: 12040 for 12.4. */
    public static int newestFor(int cudaVersion) {
        int major = cudaVersion / 1000;
        int minor = Math.min(cudaVersion % 1000 / 10, 9);
        return (major - 4) * 10 + (major == 12 && minor >= 6 ? minor - 1 : minor);
    }
}
