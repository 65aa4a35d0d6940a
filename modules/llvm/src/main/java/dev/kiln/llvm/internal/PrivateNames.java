package dev.kiln.llvm.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Edits an ELF file of the preset so that the dynamic linker keeps it apart from any other LLVM in the process. Nothing
 * moves, and the size stays.
 *
 * <ul>
 *   <li>Unique symbols become weak ones. The linker keeps one unique symbol of each name for the whole process, whatever
 *       its version and even under {@code RTLD_LOCAL}, so two LLVMs would share statics such as their tables of passes.
 *   <li>Sonames and the symbol version end in {@code 20k1}. Every other build of this release says {@code 20.1}, and
 *       would be taken for this one, or this one for it.
 *   <li>libLLVM looks in itself first, and the other files accept only a symbol of its version. Otherwise a global
 *       library with no versions comes first, such as PoCL's, which has its own vtables for LLVM's templates.
 * </ul>
 */
final class PrivateNames {
    static final String RELEASE = "20k1";

    private static final String PUBLIC_RELEASE = "20.1";

    private static final int ELF_MAGIC = 0x464c457f;
    private static final int ELF_64_BIT_LITTLE_ENDIAN = 0x0102;
    private static final int SHT_DYNAMIC = 6;
    private static final int SHT_DYNSYM = 11;
    private static final int SHT_GNU_VERDEF = 0x6ffffffd;
    private static final int SHT_GNU_VERNEED = 0x6ffffffe;
    private static final int DT_NULL = 0;
    private static final int DT_NEEDED = 1;
    private static final int DT_SONAME = 14;
    private static final int DT_SYMBOLIC = 16;
    private static final int VERSION_HIDDEN = 0x8000;
    private static final int STB_WEAK = 2;
    private static final int STB_GNU_UNIQUE = 10;

    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int DYNAMIC_BYTES = 16;

    /** {@code strings} is the offset of the section that holds this one's names. */
    private record Section(int type, int start, int end, int strings) {}

    private final ByteBuffer elf;

    private PrivateNames(ByteBuffer elf) {
        this.elf = elf;
    }

    static void apply(ByteBuffer file) throws IOException {
        var names = new PrivateNames(file.order(ByteOrder.LITTLE_ENDIAN));
        if (file.limit() < SECTION_BYTES
                || file.getInt(0) != ELF_MAGIC
                || file.getShort(4) != ELF_64_BIT_LITTLE_ENDIAN) {
            throw new IOException("the jar holds no 64-bit little-endian ELF file under that name");
        }
        for (int index = 0; index < file.getChar(60); index++) {
            Section section = names.section(index);
            switch (section.type()) {
                case SHT_DYNSYM -> names.weakenUniqueSymbols(section);
                case SHT_DYNAMIC -> names.editDynamicEntries(section);
                case SHT_GNU_VERDEF -> names.renameDefinedVersions(section);
                case SHT_GNU_VERNEED -> names.renameNeededVersions(section);
                default -> {}
            }
        }
    }

    private Section section(int index) {
        int table = (int) elf.getLong(40);
        int header = table + index * SECTION_BYTES;
        int linked = table + elf.getInt(header + 40) * SECTION_BYTES;
        int start = (int) elf.getLong(header + 24);
        int size = (int) elf.getLong(header + 32);
        return new Section(elf.getInt(header + 4), start, start + size, (int) elf.getLong(linked + 24));
    }

    private void weakenUniqueSymbols(Section symbols) {
        for (int symbol = symbols.start(); symbol < symbols.end(); symbol += SYMBOL_BYTES) {
            int info = Byte.toUnsignedInt(elf.get(symbol + 4));
            if (info >> 4 == STB_GNU_UNIQUE) {
                elf.put(symbol + 4, (byte) (STB_WEAK << 4 | (info & 0xf)));
            }
        }
    }

    private void editDynamicEntries(Section dynamic) {
        boolean isLibLlvm = false;
        int entry = dynamic.start();
        for (; elf.getLong(entry) != DT_NULL; entry += DYNAMIC_BYTES) {
            long tag = elf.getLong(entry);
            if (tag == DT_NEEDED) {
                rename(dynamic, entry + 8);
            } else if (tag == DT_SONAME) {
                isLibLlvm = rename(dynamic, entry + 8).startsWith("libLLVM.");
            }
        }
        // GNU ld leaves spare entries after the one that ends the list.
        if (isLibLlvm && entry + DYNAMIC_BYTES < dynamic.end()) {
            elf.putLong(entry, DT_SYMBOLIC);
        }
    }

    /** Walks the Elf64_Verdef chain. */
    private void renameDefinedVersions(Section versions) {
        for (int version = versions.start(); version != 0; version = next(version, 16)) {
            elf.putInt(version + 8, hash(rename(versions, next(version, 12))));
        }
    }

    /** Walks the Elf64_Verneed chain, and each library's chain of Elf64_Vernaux. */
    private void renameNeededVersions(Section libraries) {
        for (int library = libraries.start(); library != 0; library = next(library, 12)) {
            rename(libraries, library + 4);
            for (int version = next(library, 8); version != 0; version = next(version, 12)) {
                String name = rename(libraries, version + 8);
                if (name.endsWith(RELEASE)) {
                    elf.putInt(version, hash(name));
                    elf.putChar(version + 6, (char) (elf.getChar(version + 6) | VERSION_HIDDEN));
                }
            }
        }
    }

    /** Follows the relative offset in a field of an entry. Returns 0 at the end of a chain. */
    private int next(int entry, int field) {
        int distance = elf.getInt(entry + field);
        return distance == 0 ? 0 : entry + distance;
    }

    /** Renames the string that a field refers to, if it is one of LLVM's names, and returns it. */
    private String rename(Section section, int field) {
        int start = section.strings() + elf.getInt(field);
        var text = new StringBuilder();
        for (int at = start; elf.get(at) != 0; at++) {
            text.append((char) Byte.toUnsignedInt(elf.get(at)));
        }
        String name = text.toString();
        if (name.equals("LLVM_" + PUBLIC_RELEASE) || name.endsWith(".so." + PUBLIC_RELEASE)) {
            name = name.replace(PUBLIC_RELEASE, RELEASE);
            elf.put(start, name.getBytes(ISO_8859_1));
        }
        return name;
    }

    /** The System V ABI's hash, which the linker compares before a version's name. */
    private static int hash(String name) {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash << 4) + name.charAt(i);
            hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
        }
        return hash;
    }
}
