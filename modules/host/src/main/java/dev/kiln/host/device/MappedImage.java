package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.kiln.object.common.elf.ElfFile;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A position-independent x86-64 object, linked without LLVM. Its pages hold a stub for each symbol and the code, which
 * end up executable and no longer writable, and then the data. Every write is checked against its section.
 */
final class MappedImage implements Image {
    private static final int X86_64 = 62;
    private static final int RELOCATIONS = 4;
    private static final int RELOCATION_BYTES = 24;
    private static final int ALLOCATED = 2;
    private static final int EXECUTABLE = 4;

    private static final int R_64 = 1;
    private static final int R_PC32 = 2;
    private static final int R_PLT32 = 4;
    private static final int R_GOTPCREL = 9;
    private static final int R_GOTPCRELX = 41;
    private static final int R_REX_GOTPCRELX = 42;

    private static final int PAGE = 4096;
    private static final int READ_WRITE = 3;
    private static final int READ_EXECUTE = 5;
    private static final int PRIVATE_ANONYMOUS = 0x22;

    /** A stub is {@code jmp *2(%rip); ud2} and then the symbol's address, which is its offset table entry too. */
    private static final long JUMP = 0x0b0f_0000_0002_25ffL;

    private static final long STUB_BYTES = 16;

    private static final MemorySegment MMAP = CLibrary.function("mmap");
    private static final MemorySegment MPROTECT = CLibrary.function("mprotect");
    private static final MemorySegment MUNMAP = CLibrary.function("munmap");

    private final MemorySegment memory;
    private final Map<String, Long> exports = new HashMap<>();

    private MappedImage(MemorySegment memory) {
        this.memory = memory;
    }

    /** Returns null if the object needs more than this class knows, or if the system refuses the memory. */
    static @Nullable Image load(ElfFile elf, byte[] bytes, Map<String, Long> imports) {
        if (elf.machine() != X86_64 || !System.getProperty("os.arch", "").equals("amd64")) {
            return null;
        }
        List<ElfFile.Symbol> symbols = elf.symbols(ElfFile.SYMBOL_TABLE);
        long[] places = new long[elf.sections().size()];
        long codeEnd = place(elf, bytes, ALLOCATED | EXECUTABLE, STUB_BYTES * symbols.size(), places);
        long size = codeEnd <= 0 ? -1 : place(elf, bytes, ALLOCATED, codeEnd, places);
        long base = size < 0 ? -1 : CLibrary.CALLER.call(MMAP, 0, size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
        if (base == -1) {
            return null;
        }
        var image = new MappedImage(CLibrary.MEMORY.asSlice(base, size));
        boolean ready = false;
        try {
            ready = image.define(symbols, places, imports)
                    && image.fill(elf, places, symbols.size())
                    && (int) CLibrary.CALLER.call(MPROTECT, base, codeEnd, READ_EXECUTE) == 0;
            return ready ? image : null;
        } catch (IndexOutOfBoundsException e) {
            throw Image.failure("a relocation lies outside its section");
        } finally {
            if (!ready) {
                image.close();
            }
        }
    }

    /** Gives an offset to each section of one kind, and returns the page where they end, or -1. 0 stands for no place. */
    private static long place(ElfFile elf, byte[] bytes, int kind, long start, long[] places) {
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        List<ElfFile.Section> sections = elf.sections();
        long end = start;
        for (int i = 0; i < places.length; i++) {
            int header = (int) file.getLong(40) + 64 * i;
            if ((file.getLong(header + 8) & (ALLOCATED | EXECUTABLE)) == kind) {
                long alignment = Math.max(1, file.getLong(header + 48));
                long size = sections.get(i).size();
                if (alignment > PAGE || size < 0 || size > Integer.MAX_VALUE - end) {
                    return -1;
                }
                places[i] = Math.ceilDiv(end, alignment) * alignment;
                end = places[i] + size;
            }
        }
        return Math.ceilDiv(end, PAGE) * PAGE;
    }

    /** Writes the stubs. That of a symbol with no address, such as a file's name, holds 0. */
    private boolean define(List<ElfFile.Symbol> symbols, long[] places, Map<String, Long> imports) {
        for (int i = 0; i < symbols.size(); i++) {
            ElfFile.Symbol symbol = symbols.get(i);
            boolean local = symbol.info() >> 4 == 0;
            long address = 0;
            if (symbol.section() == 0) {
                address = imports.getOrDefault(symbol.name(), 0L);
            } else if (symbol.section() < places.length && places[symbol.section()] != 0) {
                address = memory.address() + places[symbol.section()] + symbol.value();
                if (!local) {
                    exports.put(symbol.name(), address);
                }
            } else if (!local) {
                return false;
            }
            memory.set(JAVA_LONG_UNALIGNED, STUB_BYTES * i, JUMP);
            memory.set(JAVA_LONG_UNALIGNED, STUB_BYTES * i + Long.BYTES, address);
        }
        return true;
    }

    private boolean fill(ElfFile elf, long[] places, int symbols) {
        List<ElfFile.Section> sections = elf.sections();
        for (int i = 0; i < places.length; i++) {
            if (places[i] != 0 && sections.get(i).type() != ElfFile.NO_BITS) {
                memory.asSlice(places[i]).copyFrom(MemorySegment.ofBuffer(elf.contents(sections.get(i))));
            }
        }
        MemorySegment stubs = memory.asSlice(0, STUB_BYTES * symbols);
        for (ElfFile.Section table : sections) {
            if (table.type() == RELOCATIONS && places[table.info()] != 0) {
                MemorySegment section = memory.asSlice(
                        places[table.info()], sections.get(table.info()).size());
                for (ByteBuffer in = elf.contents(table); in.remaining() >= RELOCATION_BYTES; ) {
                    long offset = in.getLong();
                    int type = in.getInt();
                    MemorySegment stub = stubs.asSlice(STUB_BYTES * in.getInt(), STUB_BYTES);
                    if (!relocate(section, offset, type, stub, in.getLong())) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private boolean relocate(MemorySegment section, long offset, int type, MemorySegment stub, long addend) {
        long symbol = stub.get(JAVA_LONG_UNALIGNED, Long.BYTES);
        if (symbol == 0) {
            return false;
        }
        if (type == R_64) {
            section.set(JAVA_LONG_UNALIGNED, offset, symbol + addend);
            return true;
        }
        boolean inside = Long.compareUnsigned(symbol - memory.address(), memory.byteSize()) < 0;
        long target = switch (type) {
            case R_PC32 -> symbol;
            case R_PLT32 -> inside ? symbol : stub.address();
            case R_GOTPCREL, R_GOTPCRELX, R_REX_GOTPCRELX -> stub.address() + Long.BYTES;
            default -> 0;
        };
        long distance = target + addend - (section.address() + offset);
        section.set(JAVA_INT_UNALIGNED, offset, (int) distance);
        return target != 0 && distance == (int) distance;
    }

    @Override
    public long address(String symbol) {
        Long address = exports.get(symbol);
        if (address == null) {
            throw Image.failure("it lacks " + symbol);
        }
        return address;
    }

    @Override
    public void close() {
        CLibrary.CALLER.call(MUNMAP, memory.address(), memory.byteSize());
    }
}
