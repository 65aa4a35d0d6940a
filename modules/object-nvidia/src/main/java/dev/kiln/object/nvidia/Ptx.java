package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelSignature;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A PTX module whose header and declarations are well formed. Immutable. */
public final class Ptx implements Image {
    /** The property of an object whose PTX is to keep its line information when a driver compiles it. */
    public static final String LINE_INFO = "line-info";

    private static final String HEADER = "the header";

    private final byte[] text;
    private final int version;
    private final Architecture architecture;
    private final boolean debug;
    private final List<KernelSignature> kernels;

    private Ptx(byte[] text, String place) {
        this.text = text;
        var in = new PtxLexer(text, place);
        if (!in.take(".version")) {
            throw in.invalid(in.peek().isEmpty() ? "it is empty" : "it does not begin with a .version line");
        }
        version = version(in);
        in.expect(".target", HEADER);
        List<String> targets = new ArrayList<>();
        do {
            targets.add(in.require(HEADER));
        } while (in.take(","));
        architecture = architecture(targets, in);
        debug = targets.contains("debug");
        if (!in.take(".address_size") || in.number(HEADER) != 64) {
            throw in.invalid("the line '.address_size 64' must follow .target");
        }
        kernels = PtxDeclarations.kernels(in);
    }

    /**
     * Reads PTX, which messages call {@code place}. Final NULs are dropped.
     *
     * @throws InvalidBinaryException if it is truncated or malformed
     */
    public static Ptx parse(byte[] bytes, String place) {
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        byte[] text = Arrays.copyOf(bytes, length);
        for (int i = 0; i < length; i++) {
            if (text[i] == 0) {
                throw new InvalidBinaryException("cannot read " + place + " as PTX: it is not text, for byte " + i
                        + " is zero. Check the file and its extension");
            }
            // NVIDIA's tools refuse anything but ASCII, even in a comment or a file name.
            text[i] = text[i] < 0 ? (byte) '?' : text[i];
        }
        return new Ptx(text, place);
    }

    /** Returns a string as PTX writes it. */
    public static String quote(String text) {
        var out = new StringBuilder("\"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            boolean plain = b >= ' ' && b <= '~' && b != '"' && b != '\\';
            out.append(plain ? String.valueOf((char) b) : "\\%03o".formatted(Byte.toUnsignedInt(b)));
        }
        return out.append('"').toString();
    }

    /** Returns a copy of the text, in ASCII and with no final NUL. */
    public byte[] bytes() {
        return text.clone();
    }

    /** Returns the version, as {@link PtxVersions} writes it. */
    public int version() {
        return version;
    }

    /** Returns the same code under another version. Its {@code .version} line must be spelled as LLVM does. */
    public Ptx withVersion(int other) {
        String line = "(?m)^\\.version [0-9.]+";
        String changed = new String(text, US_ASCII).replaceFirst(line, ".version " + PtxVersions.text(other));
        return new Ptx(changed.getBytes(US_ASCII), "the PTX");
    }

    /** Returns whether it was made for a debugger, as by {@code nvcc -G}. The assembler refuses to optimise it then. */
    public boolean isDebug() {
        return debug;
    }

    @Override
    public Architecture architecture() {
        return architecture;
    }

    /** Returns the kernel table. PTX does not tell how many registers a kernel will use. */
    @Override
    public List<KernelSignature> kernels() {
        return kernels;
    }

    private static int version(PtxLexer in) {
        String text = in.require(HEADER);
        int dot = text.length() - 2;
        if (dot < 1 || dot > 3 || text.charAt(dot) != '.' || !isNumber(text.substring(0, dot) + text.charAt(dot + 1))) {
            throw in.invalid("'" + PtxLexer.shortened(text) + "' is not a PTX version");
        }
        return Integer.parseInt(text.substring(0, dot) + text.charAt(dot + 1));
    }

    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static Architecture architecture(List<String> targets, PtxLexer in) {
        for (String target : targets) {
            Optional<Architecture> found = Architecture.parse(target);
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw in.invalid("its .target line names no architecture, such as sm_75");
    }
}
