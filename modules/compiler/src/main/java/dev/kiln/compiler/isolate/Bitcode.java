package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.BitcodeMagic;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Finds LLVM bitcode among what a user gave. */
final class Bitcode {
    private Bitcode() {}

    static boolean isIn(Job job) {
        for (KernelModule library : job.options().libraries()) {
            if (BitcodeMagic.starts(library.bytes())) {
                return true;
            }
        }
        for (String name : job.attribute().values(TargetAttribute.LINK)) {
            if (hasMagic(new File(name))) {
                return true;
            }
        }
        return BitcodeMagic.starts(job.module().bytes());
    }

    private static boolean hasMagic(File file) {
        // A pipe can be read only once.
        if (!file.isFile()) {
            return false;
        }
        try (InputStream in = new FileInputStream(file)) {
            return BitcodeMagic.starts(in.readNBytes(Integer.BYTES));
        } catch (IOException reportedByTheTarget) {
            return false;
        }
    }
}
