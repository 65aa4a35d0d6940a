package dev.kiln.object.common.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.InvalidBinaryException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A little-endian ELF64 file. Parsing proves that every section and segment lies inside it. */
public final class ElfFile {
    public static final int SYMBOL_TABLE = 2;
    public static final int NOTE = 7;
    public static final int NO_BITS = 8;
    public static final int DYNAMIC_SYMBOL_TABLE = 11;

    private static final int MAGIC = 0x464c457f;
    private static final int HEADER_BYTES = 64;
    private static final int SECTION_BYTES = 64;
    private static final int SEGMENT_BYTES = 56;
    private static final int SYMBOL_BYTES = 24;
    private static final int MAX_NAME_BYTES = 1 << 16;
    /** Types from here on are a processor's own, and some of those take no room in the file. */
    private static final int PROCESSOR_TYPES = 0x70000000;

    /** A section header. */
    public record Section(String name, int type, long offset, long size, int link, int info) {}

    /** A symbol; its section is 0 if it is undefined. */
    public record Symbol(String name, int info, int other, int section, long value, long size) {}

    private final ByteBuffer file;
    private final String place;
    private final List<Section> sections = new ArrayList<>();

    private ElfFile(byte[] bytes, String place) {
        this.file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        this.place = place;
    }

    public static boolean hasMagic(byte[] bytes) {
        return bytes.length >= 4
                && ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt() == MAGIC;
    }

    /** Parses a file, which messages call {@code place}, or throws {@link InvalidBinaryException}. */
    public static ElfFile parse(byte[] bytes, String place) {
        var elf = new ElfFile(bytes, place);
        if (!hasMagic(bytes)) {
            throw elf.invalid("it is not an ELF file");
        }
        elf.range(0, HEADER_BYTES, "the ELF header");
        if (bytes[4] != 2 || bytes[5] != 1) {
            throw elf.invalid("it is not a 64-bit little-endian ELF file");
        }
        elf.checkSegments();
        elf.readSections();
        return elf;
    }

    public int osAbi() {
        return file.get(7) & 0xff;
    }

    public int abiVersion() {
        return file.get(8) & 0xff;
    }

    public int fileType() {
        return file.getChar(16);
    }

    public int machine() {
        return file.getChar(18);
    }

    public int flags() {
        return file.getInt(48);
    }

    public List<Section> sections() {
        return List.copyOf(sections);
    }

    /** Returns a little-endian view of a section's contents. */
    public ByteBuffer contents(Section section) {
        return range(section.offset(), section.size(), "section " + section.name());
    }

    /** Returns the symbols of the first table of this type, in order, or nothing. */
    public List<Symbol> symbols(int tableType) {
        List<Symbol> symbols = new ArrayList<>();
        for (Section table : sections) {
            if (table.type() == tableType) {
                if (table.link() < 0 || table.link() >= sections.size()) {
                    throw invalid("its symbol table has no names");
                }
                ByteBuffer names = contents(sections.get(table.link()));
                ByteBuffer in = contents(table);
                long nameBytes = 0;
                while (in.remaining() >= SYMBOL_BYTES) {
                    String name = string(names, in.getInt());
                    nameBytes = requireFewNames(nameBytes + name.length());
                    symbols.add(new Symbol(
                            name, in.get() & 0xff, in.get() & 0xff, in.getChar(), in.getLong(), in.getLong()));
                }
                break;
            }
        }
        return symbols;
    }

    /** Makes the exception for a fault in this file. */
    public InvalidBinaryException invalid(String problem) {
        return new InvalidBinaryException("cannot read " + place + ": " + problem + ". Copy or compile it again");
    }

    private void checkSegments() {
        int count = file.getChar(56);
        ByteBuffer table = range(count == 0 ? 0 : file.getLong(32), (long) count * SEGMENT_BYTES, "the segment table");
        for (int at = 0; at < table.limit(); at += SEGMENT_BYTES) {
            range(table.getLong(at + 8), table.getLong(at + 32), "a segment");
        }
    }

    private void readSections() {
        int count = file.getChar(60);
        int namesIndex = file.getChar(62);
        if (namesIndex >= count || file.getChar(58) != SECTION_BYTES) {
            throw invalid("its section table is malformed");
        }
        ByteBuffer table = range(file.getLong(40), (long) count * SECTION_BYTES, "the section table");
        int namesAt = namesIndex * SECTION_BYTES;
        ByteBuffer names = range(table.getLong(namesAt + 24), table.getLong(namesAt + 32), "the section names");
        long nameBytes = 0;
        for (int at = 0; at < table.limit(); at += SECTION_BYTES) {
            var section = new Section(
                    string(names, table.getInt(at)),
                    table.getInt(at + 4),
                    table.getLong(at + 24),
                    table.getLong(at + 32),
                    table.getInt(at + 40),
                    table.getInt(at + 44));
            if (section.type() != NO_BITS && section.type() < PROCESSOR_TYPES) {
                contents(section);
            }
            nameBytes = requireFewNames(nameBytes + section.name().length());
            sections.add(section);
        }
    }

    /** Entries may share the bytes of a name, so a small file could otherwise fill the heap. */
    private long requireFewNames(long total) {
        if (total > 16L * file.limit()) {
            throw invalid("its names are many times longer than the file");
        }
        return total;
    }

    private ByteBuffer range(long offset, long size, String what) {
        if (offset < 0 || size < 0 || offset > file.limit() || size > file.limit() - offset) {
            throw invalid("it is truncated or corrupted, for " + what + " lies outside its " + file.limit() + " bytes");
        }
        return file.slice((int) offset, (int) size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private String string(ByteBuffer table, int start) {
        for (int end = start; end >= 0 && end < table.limit() && end - start < MAX_NAME_BYTES; end++) {
            if (table.get(end) == 0) {
                byte[] bytes = new byte[end - start];
                table.get(start, bytes);
                return new String(bytes, UTF_8);
            }
        }
        throw invalid("a name lies outside its string table");
    }
}
