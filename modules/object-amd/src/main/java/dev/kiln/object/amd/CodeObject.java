package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelSignature;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** An hsaco that has been checked from end to end, with its target id and kernel table. Immutable. */
public final class CodeObject {
    /** The property of a kernel whose stack has no size known at compile time. */
    public static final String DYNAMIC_STACK = "dynamic-stack";

    /** The property of a {@link GpuObject} that holds its code object version. */
    public static final String VERSION = "code-object-version";

    private static final int MACHINE_AMDGPU = 224;
    private static final int OS_AMDHSA = 64;
    private static final int SHARED_OBJECT = 3;
    private static final int METADATA_NOTE = 32;
    private static final int NOTE_HEADER_BYTES = 12;
    private static final int DESCRIPTOR_BYTES = 64;
    private static final byte[] NOTE_OWNER = "AMDGPU\0".getBytes(US_ASCII);

    private final byte[] bytes;
    private final int version;
    private final TargetId target;
    private final List<KernelSignature> kernels = new ArrayList<>();
    private final List<String> undefinedSymbols = new ArrayList<>();

    private CodeObject(byte[] bytes, ElfFile elf) {
        this.bytes = bytes;
        version = elf.abiVersion() + 2;
        Map<String, ElfFile.Symbol> descriptors = new HashMap<>();
        for (ElfFile.Symbol symbol : elf.symbols(ElfFile.DYNAMIC_SYMBOL_TABLE)) {
            if (symbol.section() != 0) {
                descriptors.put(symbol.name(), symbol);
            } else if (!symbol.name().isEmpty()) {
                undefinedSymbols.add(symbol.name());
            }
        }
        List<Map<?, ?>> notes = notes(elf);
        target = target(elf.flags(), notes.getFirst());
        for (Map<?, ?> note : notes) {
            for (Object entry : KernelNote.list(note, "amdhsa.kernels")) {
                var kernel = new KernelNote(entry);
                ElfFile.Symbol descriptor = descriptors.remove(kernel.descriptor());
                if (descriptor == null || descriptor.size() != DESCRIPTOR_BYTES) {
                    throw elf.invalid("the kernel descriptor " + kernel.descriptor() + " is missing or malformed");
                }
                kernels.add(kernel.signature());
            }
        }
    }

    /**
     * Reads an hsaco, which messages call {@code place}. The bytes are kept, not copied.
     *
     * @throws InvalidBinaryException if it is truncated, malformed or not AMD's
     */
    public static CodeObject read(byte[] bytes, String place) {
        ElfFile elf = ElfFile.parse(bytes, place);
        if (elf.machine() != MACHINE_AMDGPU || elf.osAbi() != OS_AMDHSA) {
            throw elf.invalid("it is an ELF file, but not a code object for " + TargetId.TRIPLE);
        }
        if (elf.fileType() != SHARED_OBJECT) {
            throw new InvalidBinaryException(
                    "cannot read " + place + ": it has not been linked. Link it with ld.lld -shared");
        }
        int version = elf.abiVersion() + 2;
        if (version < 4 || version > 6) {
            throw new InvalidBinaryException("cannot read " + place + ": it has code object version " + version
                    + ", and Kiln reads 4 to 6. Compile it with -mcode-object-version=5");
        }
        try {
            return new CodeObject(bytes, elf);
        } catch (IllegalArgumentException | InvalidTargetException e) {
            throw elf.invalid("its metadata note is malformed: " + e.getMessage());
        }
    }

    /**
     * Reads one hsaco, or each one in an offload bundle.
     *
     * @throws InvalidBinaryException if there is none, or any is truncated or malformed
     */
    public static List<CodeObject> readAll(byte[] bytes, String place) {
        if (OffloadBundle.hasMagic(bytes)) {
            return OffloadBundle.read(bytes, place);
        }
        if (!ElfFile.hasMagic(bytes)) {
            throw new InvalidBinaryException("cannot read " + place + ": it is "
                    + (bytes.length == 0 ? "empty" : "neither an hsaco nor an offload bundle")
                    + ". Copy or compile it again");
        }
        return List.of(read(bytes, place));
    }

    /** Returns the code object version, 4 to 6. */
    public int version() {
        return version;
    }

    /** Returns what the code is for. */
    public TargetId target() {
        return target;
    }

    /** Returns the kernel table, without the hidden arguments that HIP fills. */
    public List<KernelSignature> kernels() {
        return List.copyOf(kernels);
    }

    /** Returns the symbols that a loader would have to find elsewhere. */
    public List<String> undefinedSymbols() {
        return List.copyOf(undefinedSymbols);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Labels this hsaco, or a bundle that holds nothing else. */
    GpuObject describe(Format format, byte[] image) {
        return GpuObject.of(target.attribute(), format, image, kernels)
                .withProperties(Map.of(VERSION, Integer.toString(version)));
    }

    /** The loader goes by the header. Only a processor that Kiln does not know is named from the note. */
    private static TargetId target(int flags, Map<?, ?> note) {
        Chip chip = Chip.withElfCode(flags & 0xff).orElse(null);
        if (chip == null) {
            String full = KernelNote.text(note, "amdhsa.target").toLowerCase(Locale.ROOT);
            TargetId named = TargetId.parse(full.substring(Math.max(0, full.indexOf("gfx"))));
            if (!named.processor().startsWith("gfx")
                    || Chip.named(named.processor()).isPresent()) {
                throw new IllegalArgumentException("its target, " + full + ", is not the ELF header's");
            }
            return named;
        }
        SortedMap<String, Boolean> features = new TreeMap<>();
        putIfStated(features, Chip.XNACK, flags >> 8);
        putIfStated(features, Chip.SRAMECC, flags >> 10);
        return new TargetId(chip.name(), features);
    }

    /** The low two bits mean unsupported, any, off and on. */
    private static void putIfStated(Map<String, Boolean> features, String feature, int bits) {
        if ((bits & 2) != 0) {
            features.put(feature, (bits & 1) != 0);
        }
    }

    /** Linking several objects leaves a note from each. */
    private static List<Map<?, ?>> notes(ElfFile elf) {
        List<Map<?, ?>> notes = new ArrayList<>();
        long readUpTo = 0;
        for (ElfFile.Section section : elf.sections()) {
            if (section.type() == ElfFile.NOTE) {
                if (section.offset() < readUpTo) {
                    throw elf.invalid("its note sections overlap");
                }
                readUpTo = section.offset() + section.size();
                readNotes(elf.contents(section), notes);
            }
        }
        if (notes.isEmpty()) {
            throw elf.invalid("it has no metadata note");
        }
        return notes;
    }

    private static void readNotes(ByteBuffer in, List<Map<?, ?>> notes) {
        while (in.remaining() >= NOTE_HEADER_BYTES) {
            int ownerBytes = in.getInt();
            int payloadBytes = in.getInt();
            int type = in.getInt();
            ByteBuffer owner = takePadded(in, ownerBytes);
            ByteBuffer payload = takePadded(in, payloadBytes);
            if (type == METADATA_NOTE && owner.equals(ByteBuffer.wrap(NOTE_OWNER))) {
                notes.add(KernelNote.map(MessagePack.read(payload)));
            }
        }
    }

    private static ByteBuffer takePadded(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new IllegalArgumentException("it runs past its section");
        }
        ByteBuffer part = in.slice(in.position(), length);
        in.position(Math.min(in.limit(), in.position() + ((length + 3) & -4)));
        return part;
    }
}
