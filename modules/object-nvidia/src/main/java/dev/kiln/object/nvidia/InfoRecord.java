package dev.kiln.object.nvidia;

import dev.kiln.object.common.elf.ElfFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** An attribute in a cubin's {@code .nv.info} or {@code .nv.compat} section. */
record InfoRecord(int attribute, ByteBuffer value) {
    private static final int SIZED = 4;

    /** Each record is a format, an attribute and 16 bits: the value itself, or the length of the value to follow. */
    static List<InfoRecord> readAll(ElfFile elf, ElfFile.Section section) {
        List<InfoRecord> records = new ArrayList<>();
        ByteBuffer in = elf.contents(section);
        while (in.remaining() >= 4) {
            int format = in.get();
            int attribute = in.get() & 0xff;
            int length = format == SIZED ? in.getChar() : 2;
            if (length > in.remaining()) {
                throw elf.invalid("a record runs past the end of section " + section.name());
            }
            records.add(
                    new InfoRecord(attribute, in.slice(in.position(), length).order(ByteOrder.LITTLE_ENDIAN)));
            in.position(in.position() + length);
        }
        return records;
    }

    int u16(int offset) {
        return value.getChar(offset);
    }

    long u32(int offset) {
        return Integer.toUnsignedLong(value.getInt(offset));
    }

    long[] extent() {
        return new long[] {u32(0), u32(4), u32(8)};
    }
}
