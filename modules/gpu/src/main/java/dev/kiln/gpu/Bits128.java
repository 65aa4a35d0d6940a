package dev.kiln.gpu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The two halves of {@link Gpu#copy128} on the JVM. */
final class Bits128 {
    private static final int BYTES = 16;

    private Bits128() {}

    static ByteBuffer read(Object from, long index) {
        ByteBuffer bits = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
        check(from, index);
        for (long i = index; bits.hasRemaining(); i++) {
            switch (from) {
                case byte[] array -> bits.put(array[(int) i]);
                case short[] array -> bits.putShort(array[(int) i]);
                case char[] array -> bits.putChar(array[(int) i]);
                case int[] array -> bits.putInt(array[(int) i]);
                case long[] array -> bits.putLong(array[(int) i]);
                case float[] array -> bits.putFloat(array[(int) i]);
                case double[] array -> bits.putDouble(array[(int) i]);
                case Half[] array -> bits.putShort(array[(int) i].bits());
                case BFloat16[] array -> bits.putShort(array[(int) i].bits());
                case ByteView view -> bits.put(view.get(i));
                case ShortView view -> bits.putShort(view.get(i));
                case IntView view -> bits.putInt(view.get(i));
                case LongView view -> bits.putLong(view.get(i));
                case FloatView view -> bits.putFloat(view.get(i));
                case RecordView<?> view ->
                    bits.putShort(view.get(i) instanceof Half half ? half.bits() : ((BFloat16) view.get(i)).bits());
                default -> bits.putDouble(((DoubleView) from).get(i));
            }
        }
        return bits.flip();
    }

    static void write(Object to, long index, ByteBuffer bits) {
        check(to, index);
        for (long i = index; bits.hasRemaining(); i++) {
            switch (to) {
                case byte[] array -> array[(int) i] = bits.get();
                case short[] array -> array[(int) i] = bits.getShort();
                case char[] array -> array[(int) i] = bits.getChar();
                case int[] array -> array[(int) i] = bits.getInt();
                case long[] array -> array[(int) i] = bits.getLong();
                case float[] array -> array[(int) i] = bits.getFloat();
                case double[] array -> array[(int) i] = bits.getDouble();
                case Half[] array -> array[(int) i] = new Half(bits.getShort());
                case BFloat16[] array -> array[(int) i] = new BFloat16(bits.getShort());
                case ByteView view -> view.set(i, bits.get());
                case ShortView view -> view.set(i, bits.getShort());
                case IntView view -> view.set(i, bits.getInt());
                case LongView view -> view.set(i, bits.getLong());
                case FloatView view -> view.set(i, bits.getFloat());
                case RecordView<?> view -> set(view, i, bits.getShort());
                default -> ((DoubleView) to).set(i, bits.getDouble());
            }
        }
    }

    @SuppressWarnings("unchecked") // It holds one of the two.
    private static void set(RecordView<?> view, long index, short bits) {
        ((RecordView<Record>) view).set(index, view.holds(Half.class) ? new Half(bits) : new BFloat16(bits));
    }

    private static void check(Object side, long index) {
        switch (side) {
            case byte[] array -> check(index, array.length, Byte.BYTES);
            case short[] array -> check(index, array.length, Short.BYTES);
            case char[] array -> check(index, array.length, Character.BYTES);
            case int[] array -> check(index, array.length, Integer.BYTES);
            case long[] array -> check(index, array.length, Long.BYTES);
            case float[] array -> check(index, array.length, Float.BYTES);
            case double[] array -> check(index, array.length, Double.BYTES);
            case Half[] array -> check(index, array.length, Short.BYTES);
            case BFloat16[] array -> check(index, array.length, Short.BYTES);
            case ByteView view -> check(index, view.length(), Byte.BYTES);
            case ShortView view -> check(index, view.length(), Short.BYTES);
            case IntView view -> check(index, view.length(), Integer.BYTES);
            case LongView view -> check(index, view.length(), Long.BYTES);
            case FloatView view -> check(index, view.length(), Float.BYTES);
            case DoubleView view -> check(index, view.length(), Double.BYTES);
            case RecordView<?> view
            when view.holds(Half.class) || view.holds(BFloat16.class) -> check(index, view.length(), Short.BYTES);
            default ->
                throw new IllegalArgumentException(
                        "copy128 takes arrays and views of numbers with one dimension, not a "
                                + side.getClass().getTypeName());
        }
    }

    private static void check(long index, long length, int elementBytes) {
        if (index < 0 || index > length - BYTES / elementBytes) {
            long outside = index < 0 ? index : Math.max(index, length);
            throw new ArrayIndexOutOfBoundsException("Index " + outside + " out of bounds for length " + length);
        }
    }
}
