package dev.kiln.target.internal;

import java.nio.ByteBuffer;

/** Tells LLVM bitcode from text. The content decides, as it does in LLVM, and not the name. */
public final class BitcodeMagic {
    private static final int MAGIC = 0x4243C0DE;
    private static final int WRAPPER_MAGIC = 0xDEC0170B;

    private BitcodeMagic() {}

    /** Returns whether these bytes begin as bitcode does. */
    public static boolean starts(byte[] bytes) {
        int first = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
        return first == MAGIC || first == WRAPPER_MAGIC;
    }
}
