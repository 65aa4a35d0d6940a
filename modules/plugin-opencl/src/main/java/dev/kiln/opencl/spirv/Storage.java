package dev.kiln.opencl.spirv;

/** Where a pointer points. */
public enum Storage {
    Input(1),
    Workgroup(4),
    CrossWorkgroup(5),
    Function(7),
    Generic(8);

    private final int code;

    Storage(int code) {
        this.code = code;
    }

    public Enumerant operand() {
        return new Enumerant(name(), code);
    }
}
