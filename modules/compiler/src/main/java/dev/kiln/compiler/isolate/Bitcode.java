package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Finds LLVM bitcode among what a user gave. The content decides, as it does in LLVM, and not the name. */
final class Bitcode {
    private static final int MAGIC = 0x4243C0DE;
    private static final int WRAPPER_MAGIC = 0xDEC0170B;

    private Bitcode() {}

    static boolean isIn(Job job) {
        for (KernelModule library : job.options().libraries()) {
            if (hasMagic(library.bytes())) {
                return true;
            }
        }
        for (String name : job.attribute().values(TargetAttribute.LINK)) {
            if (hasMagic(new File(name))) {
                return true;
            }
        }
        return hasMagic(job.module().bytes());
    }

    private static boolean hasMagic(File file) {
        // A pipe can be read only once.
        if (!file.isFile()) {
            return false;
        }
        try (InputStream in = new FileInputStream(file)) {
            return hasMagic(in.readNBytes(Integer.BYTES));
        } catch (IOException reportedByTheTarget) {
            return false;
        }
    }

    private static boolean hasMagic(byte[] bytes) {
        int first = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
        return first == MAGIC || first == WRAPPER_MAGIC;
    }
}
