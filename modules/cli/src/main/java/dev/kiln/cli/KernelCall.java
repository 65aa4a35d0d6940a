package dev.kiln.cli;

import dev.kiln.cli.data.Argument;
import dev.kiln.cli.data.DeviceArray;
import dev.kiln.cli.timing.TimeReport;
import dev.kiln.cli.timing.Timing;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import dev.kiln.target.KilnException;
import dev.kiln.target.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The arguments of one launch, and which of them to print and save afterwards. */
final class KernelCall {
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Integer> prints = new ArrayList<>();
    private final Map<Path, Integer> saves = new LinkedHashMap<>();

    /** Checks all that the command line alone decides. A {@code .npy} argument may be saved over. */
    KernelCall(List<String> words, List<String> prints, List<String> saves, InputFiles inputs) {
        for (String word : words) {
            try {
                arguments.add(Argument.parse(word));
            } catch (IllegalArgumentException e) {
                throw new UsageException("argument " + arguments.size() + ", '" + word + "': " + e.getMessage());
            }
        }
        for (String index : prints) {
            this.prints.add(bufferIndex(index, "--print"));
        }
        for (String save : saves) {
            int equals = save.indexOf('=');
            if (equals < 0 || equals == save.length() - 1) {
                throw new UsageException("--save takes INDEX=FILE.npy, not '" + save + "'");
            }
            Path file = Path.of(save.substring(equals + 1));
            inputs.protectFrom(file);
            if (this.saves.put(file.toAbsolutePath(), bufferIndex(save.substring(0, equals), "--save")) != null) {
                throw new UsageException("--save names " + file + " twice. Give each buffer its own file");
            }
        }
    }

    void run(Device device, Kernel kernel, Grid grid, boolean timed, Terminal terminal) {
        Map<Integer, DeviceArray> arrays = new HashMap<>();
        try (Timing timing = timed ? new Timing(device) : null) {
            Launch launch = prepare(device, kernel, grid, arrays);
            if (timing != null) {
                arrays.values().forEach(array -> timing.remember(array.flat()));
            }
            start(launch);
            explainingFaults(device::synchronize);
            for (var save : saves.entrySet()) {
                Objects.requireNonNull(arrays.get(save.getValue())).save(save.getKey());
            }
            for (int index : prints) {
                Objects.requireNonNull(arrays.get(index)).print(terminal::print);
            }
            if (timing != null) {
                terminal.endOutput();
                explainingFaults(() -> terminal.note(TimeReport.text(launch, timing.measure(launch))));
            }
        } finally {
            for (DeviceArray array : arrays.values()) {
                array.close();
            }
        }
    }

    private Launch prepare(Device device, Kernel kernel, Grid grid, Map<Integer, DeviceArray> arrays) {
        try {
            Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
                Parameter parameter =
                        i < kernel.parameters().size() ? kernel.parameters().get(i) : Parameter.pointer();
                values[i] = switch (arguments.get(i)) {
                    case Argument.Scalar scalar -> box(scalar, kernel, i);
                    case Argument.Array array -> {
                        DeviceArray uploaded = array.upload(device);
                        arrays.put(i, uploaded);
                        yield uploaded.buffer(parameter.type().orElse(null));
                    }
                    case Argument.Records records -> records(records, parameter, i, device, arrays);
                };
            }
            return kernel.prepare(grid, values);
        } catch (IllegalArgumentException refused) {
            throw new KilnException(String.valueOf(refused.getMessage()), refused);
        }
    }

    private static void start(Launch launch) {
        try {
            launch.launch();
        } catch (IllegalArgumentException refused) {
            throw new KilnException(String.valueOf(refused.getMessage()), refused);
        }
    }

    /** A Java kernel may throw anything. */
    private static void explainingFaults(Runnable waits) {
        try {
            waits.run();
        } catch (KilnException explained) {
            throw explained;
        } catch (RuntimeException | Error fault) {
            throw new KilnException(
                    "the kernel threw " + fault.getClass().getSimpleName() + ": " + fault.getMessage(), fault);
        }
    }

    private static Object records(
            Argument.Records records, Parameter parameter, int index, Device device, Map<Integer, DeviceArray> arrays) {
        try {
            ElementType element = parameter.type().orElse(null);
            if (records.shape().isEmpty() && parameter.layout().isPresent()) {
                return records.bytes(parameter.layout().get());
            }
            if (records.shape().isEmpty() || element == null || element.layout().isEmpty()) {
                throw new IllegalArgumentException("the kernel has no parameter of "
                        + (records.shape().isEmpty() ? "one record" : "a buffer of records")
                        + " there. See kiln inspect");
            }
            DeviceArray uploaded = records.upload(device, element);
            arrays.put(index, uploaded);
            return uploaded.buffer(element);
        } catch (IllegalArgumentException e) {
            throw new KilnException("argument " + index + ": " + e.getMessage(), e);
        }
    }

    /** A launch sees only Java's boxes, which do not tell f16 from i16. */
    private static Object box(Argument.Scalar scalar, Kernel kernel, int index) {
        List<Parameter> parameters = kernel.parameters();
        if (index < parameters.size() && parameters.get(index).role() == Parameter.Role.VALUE) {
            ElementType wanted = parameters.get(index).type().orElse(scalar.type());
            boolean asBits = wanted == ElementType.BF16 && scalar.type() == ElementType.I16;
            if (wanted != scalar.type() && wanted.size() == Short.BYTES && !asBits) {
                throw new KilnException("argument " + index + " of " + kernel.signature() + " must be " + wanted
                        + ", not " + scalar.type());
            }
        }
        return scalar.box();
    }

    private int bufferIndex(String word, String flag) {
        if (arguments.isEmpty()) {
            throw new UsageException(flag + " " + word + " names an argument, and none is given");
        }
        int index = Words.number(word, "the argument's index in " + flag, 0, arguments.size() - 1);
        if (arguments.get(index) instanceof Argument.Scalar
                || (arguments.get(index) instanceof Argument.Records records
                        && records.shape().isEmpty())) {
            throw new UsageException(flag + " " + index + " names a scalar. Name a buffer, counting every ARG from 0");
        }
        return index;
    }
}
