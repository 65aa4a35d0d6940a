package dev.kiln.opencl.spirv;

/** An operand that is a number in the binary form, and a word in the text. */
public record Enumerant(String name, int number) {
    public static final Enumerant NONE = new Enumerant("None", 0);
    public static final Enumerant DONT_INLINE = new Enumerant("DontInline", 2);
    public static final Enumerant ALIGNED = new Enumerant("Aligned", 2);
    public static final Enumerant VOLATILE_ALIGNED = new Enumerant("Volatile|Aligned", 3);

    public static final Enumerant BUILT_IN = new Enumerant("BuiltIn", 11);
    public static final Enumerant CONSTANT = new Enumerant("Constant", 22);
    public static final Enumerant PARAMETER_ATTRIBUTE = new Enumerant("FuncParamAttr", 38);
    public static final Enumerant BY_VALUE = new Enumerant("ByVal", 2);
    public static final Enumerant ALIGNMENT = new Enumerant("Alignment", 44);

    public static final Enumerant CONTRACTION_OFF = new Enumerant("ContractionOff", 31);
    public static final Enumerant SUBGROUP_SIZE = new Enumerant("SubgroupSize", 35);

    @Override
    public String toString() {
        return name;
    }
}
