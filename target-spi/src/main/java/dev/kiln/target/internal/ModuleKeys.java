package dev.kiln.target.internal;

/** The keys under which a {@code KernelModule} keeps the options that have typed methods. */
public final class ModuleKeys {
    public static final String KERNEL = "kernel";
    public static final String SIGNATURE = "signature";
    public static final String INCLUDE = "include";
    public static final String DEFINE = "define";
    public static final String STANDARD = "standard";
    public static final String ROUTE = "route";
    public static final String CLASS_PATH = "class-path";
    public static final String FOLDER = "folder";
    public static final String REPLACEMENTS = "replacements";

    /** Has no typed method: each value is {@code NAME=LITERAL}, which fixes a parameter of a Java kernel. */
    public static final String CONSTANT = "constant";

    /** Has no typed method: the compiler marks a module whose code is for one device alone, where a target cares. */
    public static final String ONE_DEVICE = "one-device";

    /** Has no typed method: a front end marks the text that it printed as LLVM 20's own, which needs no translating. */
    public static final String PRINTED = "printed-by-kiln";

    private ModuleKeys() {}
}
