package dev.kiln.object.amd;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** AMD's rules for which code one device runs, and which suits it best. Immutable. */
public final class Compatibility {
    /** The {@link #rank} of code that the device cannot run. */
    public static final int NO_FIT = -1;

    /** More than the features of any target id can add. */
    private static final int OWN_PROCESSOR = 100;

    private final TargetId device;
    private final int newestVersion;
    private final boolean loadsGeneric;

    private Compatibility(TargetId device, int hipVersion) {
        this.device = device;
        newestVersion = hipVersion >= 60_300_000 ? 6 : 5;
        loadsGeneric = hipVersion >= 60_400_000;
    }

    /**
     * Describes a device.
     *
     * @param targetId what HIP calls its {@code gcnArchName}, such as {@code gfx90a:sramecc+:xnack-}
     * @param hipVersion what {@code hipRuntimeGetVersion} gives; code object version 6 needs HIP 6.3, and a generic
     *     target 6.4
     */
    public static Compatibility of(String targetId, int hipVersion) {
        return new Compatibility(TargetId.parse(targetId.toLowerCase(Locale.ROOT)), hipVersion);
    }

    /** Returns what to compile for: the device's own id or, if Kiln's LLVM is older than the chip, its family's. */
    public TargetAttribute target() {
        String processor = device.processor();
        if (Chip.named(processor).isEmpty()) {
            processor = Chip.genericFor(processor).orElse(processor);
        }
        SortedMap<String, Boolean> features = new TreeMap<>(device.features());
        Chip chip = Chip.named(processor).orElse(null);
        if (chip != null) {
            features.keySet().retainAll(chip.features());
        }
        return new TargetId(processor, features).attribute();
    }

    /**
     * Returns {@link #NO_FIT}, or a positive number that is higher for better code: the device's own processor beats a
     * generic target, and then more stated features beat fewer.
     */
    public int rank(GpuObject object) {
        return whyNot(object).isPresent()
                ? NO_FIT
                : rank(TargetId.parse(object.target().chip()));
    }

    /** Returns why the device cannot run an object, as a clause that starts with "it", or nothing if it can. */
    public Optional<String> whyNot(GpuObject object) {
        if (!object.target().name().equals(TargetId.TARGET)) {
            return Optional.of("it is not code for an AMD GPU");
        }
        if (object.format() != Format.BINARY && object.format() != Format.FATBIN) {
            return Optional.of("it is " + object.format() + ", and HIP loads only binary and fatbin");
        }
        try {
            // A version is one digit, so text order is number order.
            String version = object.properties().getOrDefault(CodeObject.VERSION, "");
            return whyNot(TargetId.parse(object.target().chip()), version.compareTo("" + newestVersion) > 0);
        } catch (InvalidTargetException malformed) {
            return Optional.of("it has a malformed target id: " + malformed.getMessage());
        }
    }

    /**
     * Returns the hsaco to hand to the driver, taken out of its bundle. The driver is given no length, so all of the
     * image is checked here.
     *
     * @throws InvalidBinaryException if the bytes are damaged, or are not code for this device whatever their label says
     */
    public byte[] image(GpuObject object) {
        String place = "the code for " + object.target();
        CodeObject best = null;
        String reason = "";
        for (CodeObject code : CodeObject.readAll(object.bytes(), place)) {
            Optional<String> misfit = whyNot(code.target(), code.version() > newestVersion);
            if (misfit.isPresent()) {
                reason = misfit.get();
            } else if (best == null || rank(code.target()) > rank(best.target())) {
                best = code;
            }
        }
        if (best == null) {
            throw new InvalidBinaryException(
                    place + " cannot run on " + device + ": " + reason + ". Compile it for " + target());
        }
        return best.bytes();
    }

    private int rank(TargetId code) {
        return (code.processor().equals(device.processor()) ? OWN_PROCESSOR : 1)
                + code.features().size();
    }

    private Optional<String> whyNot(TargetId code, boolean tooNew) {
        String generic = Chip.genericFor(device.processor()).orElse(null);
        if (!code.processor().equals(device.processor()) && !code.processor().equals(generic)) {
            return Optional.of("it is for " + code.processor() + ", and the device needs " + device.processor()
                    + (generic == null || !loadsGeneric ? "" : " or " + generic));
        }
        if (!loadsGeneric && code.processor().equals(generic)) {
            return Optional.of("it is for " + generic + ", and a generic target needs ROCm 6.4 or later");
        }
        for (var feature : code.features().entrySet()) {
            if (!feature.getValue().equals(device.features().get(feature.getKey()))) {
                return Optional.of("it needs " + feature.getKey() + (feature.getValue() ? "+" : "-")
                        + ", and the device is " + device);
            }
        }
        if (tooNew) {
            return Optional.of("it is a code object newer than version " + newestVersion
                    + ", the newest that this HIP loads; version 6 needs ROCm 6.3");
        }
        return Optional.empty();
    }
}
