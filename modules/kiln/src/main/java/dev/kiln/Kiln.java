package dev.kiln;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The compiler and the devices, with every plug-in that Kiln's own class loader sees. Safe for many threads at once.
 *
 * {@snippet :
 * try (var device = Kiln.defaultDevice(); var x = device.upload(xs); var y = device.upload(ys)) {
 *     device.kernel(Saxpy::saxpy).launch(Grid.cover(xs.length), 2f, x, y);
 *     float[] result = y.toFloatArray();
 * }
 * }
 */
public final class Kiln {
    private static @Nullable Devices devices;

    private Kiln() {}

    /** Returns a compiler. Each call is cheap and shares the caches; closing the result is optional. */
    public static Compiler compiler() {
        return Compiler.create();
    }

    /**
     * Opens the device that {@code KILN_DEVICE} names, or else the best GPU, or else the host. The caller closes it.
     *
     * @throws KilnException if a GPU is present but unusable
     */
    public static Device defaultDevice() {
        return drivers().openDefault();
    }

    /** Opens the default device with options. The caller closes it. */
    public static Device defaultDevice(DeviceOptions options) {
        return drivers().openDefault(options);
    }

    /**
     * Opens a device such as {@code host}, {@code cuda} or {@code hip:1}. The caller closes it.
     *
     * @throws IllegalArgumentException if the name is malformed or no driver has it
     * @throws KilnException if the driver has no such device
     */
    public static Device device(String name) {
        return drivers().open(name);
    }

    /** Opens a named device with options. The caller closes it. */
    public static Device device(String name, DeviceOptions options) {
        return drivers().open(name, options);
    }

    /** Lists the devices without opening any. It leaves out {@code jvm}, which runs only Java kernels. */
    public static List<DeviceInfo> devices() {
        return drivers().list();
    }

    /** Returns Kiln's version, such as {@code 0.2.0}. */
    public static String version() {
        try (InputStream in = Kiln.class.getResourceAsStream("version.txt")) {
            return in == null ? "unknown" : new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized Devices drivers() {
        if (devices == null) {
            devices = Devices.load(Kiln.class.getClassLoader());
        }
        return devices;
    }
}
