package dev.kiln.target;

/** The agreement between compiled kernels and the runtime that launches them. */
public final class KernelAbi {
    /**
     * The version that this Kiln writes, and the newest that it runs. Every {@link GpuBinary} stores one.
     *
     * <p><b>Version 1</b> added, and removed nothing:
     *
     * <ul>
     *   <li>Arguments are one packed buffer, each {@link Parameter} at its alignment, little-endian.
     *   <li>The roles value, pointer, memref, bare memref, array, view and fault.
     *   <li>The fault record: 64 zeroed bytes. The first thread to fail sets the i32 at 0, by compare-and-swap, to its
     *       site's number, counted from 1, and then writes the i64 index at 8, the i64 length at 16, its three i32
     *       thread indices at 24 and its three block indices at 36. The kernel property {@code fault-sites} has a line
     *       for each site: {@code kind|class|method|file|line}, where the kind is {@code index}, {@code divide},
     *       {@code overflow}, {@code argument} or {@code assert}. The last three may add {@code |message}.
     * </ul>
     *
     * <p><b>Version 2</b> added, and removed nothing:
     *
     * <ul>
     *   <li>Values that are vectors or nested structs, and elements that are records.
     *   <li>The kind of site {@code throw}, whose message is the class of a JDK exception, then perhaps a space and the
     *       exception's message. {@code index} may add the class of its exception.
     *   <li>The role shared offset. The kernel property
     *       {@code shared-arrays} begins with a line of integer steps over the arguments and the grid, separated by commas.
     *       A line follows for each such parameter: {@code site elementBytes rows columns place}, where the lengths are
     *       numbers of steps. The launch puts the arrays in dynamic shared memory in that order, each in a multiple of 16
     *       bytes and at least 16. Those of one site and equal lengths get one offset.
     *   <li>The role tensor map. The property {@code tensor-maps} begins with a line of
     *       steps, and has a line for each such parameter: {@code elementBytes tileRows tileColumns}, and then the numbers of
     *       the steps that give the address, the planes, the rows, the columns, and the strides of a plane and a row in
     *       elements. The parameter's first 128 bytes are the device's descriptor of those three dimensions, swizzled as
     *       wide as a tile's row if that has 32 bytes or more. The i32 after them is 1, or 0 if the device cannot describe them.
     * </ul>
     */
    public static final int VERSION = Integer.parseInt("2"); // Not a constant, so that no caller inlines it.

    private KernelAbi() {}
}
