package dev.kiln.frontend.java.substitute;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;

/**
 * What a kernel has in place of a {@code List.of}. It is compiled into kernels and never runs on the JVM, so
 * it need have only the methods that a kernel can call.
 */
abstract class FixedList<E> implements List<E> {
    private final E[] elements;

    FixedList(E[] elements) {
        this.elements = elements;
    }

    @Override
    public int size() {
        return elements.length;
    }

    @Override
    public boolean isEmpty() {
        return elements.length == 0;
    }

    @Override
    public E get(int index) {
        return elements[Objects.checkIndex(index, elements.length)];
    }

    @Override
    public E getFirst() {
        return iterator().next();
    }

    @Override
    public E getLast() {
        return isEmpty() ? getFirst() : elements[elements.length - 1];
    }

    @Override
    public boolean contains(Object wanted) {
        Objects.requireNonNull(wanted);
        for (E element : elements) {
            if (wanted.equals(element)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Iterator<E> iterator() {
        return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
                return next < elements.length;
            }

            @Override
            public E next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return elements[next++];
            }
        };
    }
}
