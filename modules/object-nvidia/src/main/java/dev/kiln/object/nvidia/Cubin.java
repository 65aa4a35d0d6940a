package dev.kiln.object.nvidia;

import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.object.common.elf.ElfFile.Section;
import dev.kiln.object.common.elf.ElfFile.Symbol;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** NVIDIA machine code in an ELF file, all of whose sections are present. Immutable. */
public final class Cubin implements Image {
    private static final int CUDA_MACHINE = 190;
    private static final int FUNCTION = 2;
    private static final int ENTRY_POINT = 0x10;
    /** From Hopper on, a kernel's shared section starts with bytes that belong to the system. */
    private static final int RESERVED_SHARED_BYTES = 1024;

    private static final int MAX_THREADS = 0x05;
    private static final int ARCHITECTURE_SPECIFIC = 0x09;
    private static final int REQUIRED_THREADS = 0x10;
    private static final int FRAME_SIZE = 0x11;
    private static final int MIN_STACK_SIZE = 0x12;
    private static final int PARAMETER = 0x17;
    private static final int REGISTER_COUNT = 0x2f;
    private static final int BLOCKS_PER_CLUSTER = 0x3d;
    private static final int LARGE_PARAMETER = 0x45;
    private static final long UNKNOWN = 0xffffffffL;

    private final ElfFile elf;
    private final Map<String, Section> sections = new HashMap<>();
    private final Architecture architecture;
    private final List<KernelSignature> kernels;

    private Cubin(ElfFile elf, String suffix) {
        this.elf = elf;
        for (Section section : elf.sections()) {
            sections.put(section.name(), section);
        }
        architecture = readArchitecture(suffix);
        kernels = readKernels();
    }

    /**
     * Reads a cubin, which messages call {@code place}.
     *
     * @throws InvalidBinaryException if it is truncated or malformed
     */
    public static Cubin parse(byte[] bytes, String place) {
        return parse(bytes, place, "");
    }

    /** The suffix comes from a fatbin entry, since "f" leaves no mark in a cubin. */
    static Cubin parse(byte[] bytes, String place, String suffix) {
        ElfFile elf = ElfFile.parse(bytes, place);
        if (elf.machine() != CUDA_MACHINE) {
            throw elf.invalid("it is an ELF file for machine " + elf.machine() + ", not a cubin");
        }
        try {
            return new Cubin(elf, suffix);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw elf.invalid("its kernel table is corrupted");
        }
    }

    @Override
    public Architecture architecture() {
        return architecture;
    }

    /** Returns the kernel table. A cubin gives the size of each parameter, and no type. */
    @Override
    public List<KernelSignature> kernels() {
        return kernels;
    }

    private Architecture readArchitecture(String suffix) {
        boolean oldHeader = elf.abiVersion() < 8;
        int number = (oldHeader ? elf.flags() : elf.flags() >> 8) & 0xff;
        if (number < 10) {
            throw elf.invalid("its header names no architecture");
        }
        // CUDA 12 marks "a" in the header, and CUDA 13 in a section.
        boolean specific = (elf.flags() & (oldHeader ? 0x800 : 0x8)) != 0;
        for (InfoRecord record : records(".nv.compat")) {
            specific |= record.attribute() == ARCHITECTURE_SPECIFIC && record.u16(0) != 0;
        }
        return new Architecture(number, specific && number >= 90 ? "a" : suffix);
    }

    private List<KernelSignature> readKernels() {
        List<Symbol> symbols = elf.symbols(ElfFile.SYMBOL_TABLE);
        long[] registers = new long[symbols.size()];
        long[] stack = new long[symbols.size()];
        for (InfoRecord record : records(".nv.info")) {
            if (record.attribute() == REGISTER_COUNT) {
                registers[(int) record.u32(0)] = record.u32(4);
            } else if ((record.attribute() == FRAME_SIZE || record.attribute() == MIN_STACK_SIZE)
                    && record.u32(4) != UNKNOWN) {
                int symbol = (int) record.u32(0);
                stack[symbol] = Math.max(stack[symbol], record.u32(4));
            }
        }
        SortedMap<String, KernelSignature> table = new TreeMap<>();
        for (int i = 0; i < symbols.size(); i++) {
            Symbol symbol = symbols.get(i);
            if ((symbol.info() & 0xf) == FUNCTION
                    && (symbol.other() & ENTRY_POINT) != 0
                    && symbol.section() != 0
                    && !table.containsKey(symbol.name())) {
                table.put(symbol.name(), kernel(symbol.name(), registers[i], stack[i]));
            }
        }
        return List.copyOf(table.values());
    }

    private KernelSignature kernel(String name, long registers, long stack) {
        Section code = sections.get(".text." + name);
        if (code == null) {
            throw elf.invalid("kernel " + name + " has no code");
        }
        Map<String, String> properties = new HashMap<>();
        properties.put(KernelSignature.REGISTERS, Long.toString(registers > 0 ? registers : code.info() >>> 24));
        properties.put(KernelSignature.SHARED_BYTES, Long.toString(sharedBytes(name)));
        properties.put(KernelSignature.LOCAL_BYTES, Long.toString(stack + sizeOf(".nv.local." + name)));
        SortedMap<Integer, InfoRecord> parameters = new TreeMap<>();
        for (InfoRecord record : records(".nv.info." + name)) {
            switch (record.attribute()) {
                case PARAMETER, LARGE_PARAMETER -> parameters.put(record.u16(4), record);
                case MAX_THREADS -> KernelRows.maxThreads(record.extent(), properties);
                case REQUIRED_THREADS -> KernelRows.requiredBlock(record.extent(), properties);
                case BLOCKS_PER_CLUSTER -> KernelRows.cluster(record.extent(), properties);
                default -> {}
            }
        }
        return KernelRows.of(name, parameters(name, parameters), properties);
    }

    private List<Parameter> parameters(String kernel, SortedMap<Integer, InfoRecord> byOrdinal) {
        List<Parameter> parameters = new ArrayList<>();
        int end = 0;
        for (InfoRecord record : byOrdinal.values()) {
            int offset = record.u16(6);
            int size = record.attribute() == PARAMETER ? (int) (record.u32(8) >>> 18) : record.u16(8);
            if (record.u16(4) != parameters.size() || offset < end) {
                throw elf.invalid("the parameter table of kernel " + kernel + " is corrupted");
            }
            parameters.add(Parameter.bytes(size, alignment(end, offset, size)));
            end = offset + size;
        }
        return parameters;
    }

    /** A cubin holds offsets. This is the natural alignment if that explains the offset, else the nearest that does. */
    private static int alignment(int previousEnd, int offset, int size) {
        int alignment = Integer.lowestOneBit(size | offset | Long.BYTES);
        while (alignment <= offset - previousEnd && offset % (2 * alignment) == 0) {
            alignment *= 2;
        }
        return alignment;
    }

    private long sharedBytes(String kernel) {
        long size = sizeOf(".nv.shared." + kernel);
        return architecture.number() >= 90 && size >= RESERVED_SHARED_BYTES ? size - RESERVED_SHARED_BYTES : size;
    }

    private long sizeOf(String name) {
        Section section = sections.get(name);
        return section == null ? 0 : section.size();
    }

    private List<InfoRecord> records(String name) {
        Section section = sections.get(name);
        return section == null ? List.of() : InfoRecord.readAll(elf, section);
    }
}
