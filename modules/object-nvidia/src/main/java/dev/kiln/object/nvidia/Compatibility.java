package dev.kiln.object.nvidia;

import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * How well an object suits a device. Any cubin that runs beats any PTX, which must be compiled first; then the newer
 * architecture wins, then the more specific. A fatbin counts as the best thing in it.
 *
 * @param rank positive if the object runs, and higher is better
 * @param reason why it does not run, naming both architectures; "" if it does
 */
public record Compatibility(int rank, String reason) {
    private static final int CUBIN_RANK = 1 << 16;

    /** Returns whether the device can run the object. */
    public boolean runs() {
        return rank > 0;
    }

    /**
     * Judges an object by its bytes, all of which are checked.
     *
     * @param capability 90 for 9.0
     * @param driverVersion as {@code cuDriverGetVersion} gives it, 13000 for 13.0; or 0 to take any PTX version
     * @throws InvalidBinaryException if the object is truncated or corrupted, and must not reach a driver
     */
    public static Compatibility of(GpuObject object, int capability, int driverVersion) {
        if (!object.target().name().equals(Architecture.TARGET)) {
            return new Compatibility(0, "it is code for " + object.target() + ", and the device is sm_" + capability);
        }
        int best = 0;
        var reasons = new StringJoiner("; ").setEmptyValue("it holds no cubin or PTX for sm_" + capability);
        for (Image image : images(object)) {
            String reason = refusal(image, capability, driverVersion);
            if (reason.isEmpty()) {
                best = Math.max(best, rank(image));
            } else {
                reasons.add(reason);
            }
        }
        return new Compatibility(best, best > 0 ? "" : reasons.toString());
    }

    /** Returns the best PTX in an object, for a driver that has refused the cubin beside it as too new. */
    public static Optional<Ptx> bestPtx(GpuObject object, int capability, int driverVersion) {
        Ptx best = null;
        for (Image image : images(object)) {
            if (image instanceof Ptx ptx
                    && refusal(ptx, capability, driverVersion).isEmpty()
                    && (best == null || rank(ptx) > rank(best))) {
                best = ptx;
            }
        }
        return Optional.ofNullable(best);
    }

    private static List<Image> images(GpuObject object) {
        String place = "the object for " + object;
        return switch (object.format()) {
            case OFFLOAD -> List.of();
            case ASSEMBLY -> List.of(Ptx.parse(object.bytes(), place));
            case BINARY -> List.of(Cubin.parse(object.bytes(), place));
            case FATBIN -> Fatbin.parse(object.bytes(), place).images();
        };
    }

    private static int rank(Image image) {
        Architecture code = image.architecture();
        int specific = code.suffix().isEmpty() ? 0 : code.suffix().equals("f") ? 1 : 2;
        return (image instanceof Cubin ? CUBIN_RANK : 0) + code.number() * 3 + specific;
    }

    private static String refusal(Image image, int capability, int driverVersion) {
        Architecture code = image.architecture();
        if (!(image instanceof Ptx ptx)) {
            return code.cubinRunsOn(capability) ? "" : "a cubin for " + code + " does not run on sm_" + capability;
        }
        if (!code.ptxRunsOn(capability)) {
            return "PTX for " + code + " does not run on sm_" + capability;
        }
        int newest = PtxVersions.newestFor(driverVersion);
        if (driverVersion > 0 && ptx.version() > newest) {
            return "the PTX for " + code + " has version " + PtxVersions.text(ptx.version())
                    + ", and the driver of this sm_" + capability + " device (CUDA " + driverVersion / 1000 + "."
                    + driverVersion % 1000 / 10 + ") reads up to " + PtxVersions.text(newest)
                    + ": update the driver, or make the PTX with an older compiler";
        }
        return "";
    }
}
