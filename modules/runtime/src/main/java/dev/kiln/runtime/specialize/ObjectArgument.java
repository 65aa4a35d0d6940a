package dev.kiln.runtime.specialize;

import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.View;
import dev.kiln.gpu.internal.ViewAccess;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.runtime.Stream;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.LiveClass;
import org.jspecify.annotations.Nullable;

/** An argument of a Java kernel, taken apart. Its leaves are numbers and the memory of buffers. */
final class ObjectArgument extends Dissection {
    final String shape;

    /** A buffer that is passed as an array of its elements. */
    record BufferArray(Class<?> element, BufferView buffer) {}

    ObjectArgument(String subject, @Nullable Object value, boolean fixed) {
        super(subject, fixed);
        shape = shapeOf(value);
    }

    /** Returns whether a record, or one within it, has a null component. */
    static boolean holdsNull(Record record) {
        LiveClass type = LiveClass.of(record.getClass());
        for (int i = 0; i < type.fields.size(); i++) {
            if (!type.fields.get(i).getType().isPrimitive()) {
                Object value = type.read(record, i);
                if (value == null || (value instanceof Record nested && holdsNull(nested))) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    protected boolean visitMemory(Object value) {
        if (value instanceof BufferArray array) {
            addView(array.element.arrayType(), null, array.buffer);
            return true;
        }
        if (value instanceof Buffer) {
            throw refuse(Buffer.class, "of no use in a kernel. Use a view of it, such as floats()");
        }
        if (value instanceof KernelLoader || value instanceof Kernel || value instanceof Stream) {
            throw refuse(value.getClass(), "of no use in a kernel. Pass an object without it");
        }
        if (!(value instanceof View)) {
            return false;
        }
        if (!(ViewAccess.get().backing(value) instanceof BufferBacking backing)) {
            throw refuse(value.getClass(), "of host memory. Upload the elements, and use a view of the buffer");
        }
        addView(value.getClass(), value instanceof RecordView ? backing.element : null, backing.view);
        return true;
    }
}
