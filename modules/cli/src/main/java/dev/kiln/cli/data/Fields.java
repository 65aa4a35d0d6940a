package dev.kiln.cli.data;

import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;

/** The values of a {@code record} argument: each record's scalars in order, however they are nested. */
final class Fields {
    private final DataLayout layout;

    /** The bits of one record's scalars or of all. There are none for iota. */
    private final long[] values;

    /** Refuses values that are malformed, out of range, or too many or too few for this many records. */
    Fields(DataLayout layout, long count, String text) {
        this.layout = layout;
        int fields = layout.scalars().size();
        String[] words = text.equalsIgnoreCase("iota") ? new String[0] : text.split(",", -1);
        if (words.length > 1
                && words.length != fields
                && (words.length % fields != 0 || words.length / fields != count)) {
            throw new IllegalArgumentException("a record is " + layout + ", and " + words.length + " values are given"
                    + " for " + count + ". Give those of each record, those of one, one for every field, or iota");
        }
        values = new long[words.length == 1 ? fields : words.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Elements.parse(layout.scalars().get(i % fields), words[i % words.length]);
        }
    }

    /** Writes the record that has this index. */
    void write(long index, MemorySegment to) {
        int fields = layout.scalars().size();
        for (int field = 0; field < fields; field++) {
            ElementType type = layout.scalars().get(field);
            long scalar = index * fields + field;
            long bits = values.length == 0 ? Elements.ofIndex(type, scalar) : values[(int) (scalar % values.length)];
            Elements.set(to.asSlice(layout.offset(field)), type, 0, bits);
        }
    }

    /** Writes a record's scalars with spaces between them. */
    static void append(StringBuilder text, DataLayout layout, MemorySegment record) {
        for (int field = 0; field < layout.scalars().size(); field++) {
            ElementType type = layout.scalars().get(field);
            Elements.append(
                    text.append(field == 0 ? "" : " "),
                    type,
                    Elements.get(record.asSlice(layout.offset(field)), type, 0));
        }
    }
}
