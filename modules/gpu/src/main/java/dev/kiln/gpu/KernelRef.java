package dev.kiln.gpu;

import java.io.Serializable;

/**
 * A kernel named by a method reference or a lambda, as in {@code device.kernel(Saxpy::saxpy)}.
 *
 * <p>There is one interface for each number of parameters. Kiln never calls the object: it is {@link Serializable} only
 * so that Kiln can learn which method it stands for, and which values it captured, without the method's package being
 * open. References are immutable, and safe to share between threads.
 */
public interface KernelRef extends Serializable {

    /** A kernel with no parameters. */
    @FunctionalInterface
    interface Of0 extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke();
    }

    /** A kernel with one parameter. */
    @FunctionalInterface
    interface Of1<A> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a);
    }

    /** A kernel with 2 parameters. */
    @FunctionalInterface
    interface Of2<A, B> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b);
    }

    /** A kernel with 3 parameters. */
    @FunctionalInterface
    interface Of3<A, B, C> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c);
    }

    /** A kernel with 4 parameters. */
    @FunctionalInterface
    interface Of4<A, B, C, D> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d);
    }

    /** A kernel with 5 parameters. */
    @FunctionalInterface
    interface Of5<A, B, C, D, E> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e);
    }

    /** A kernel with 6 parameters. */
    @FunctionalInterface
    interface Of6<A, B, C, D, E, F> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f);
    }

    /** A kernel with 7 parameters. */
    @FunctionalInterface
    interface Of7<A, B, C, D, E, F, G> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g);
    }

    /** A kernel with 8 parameters. */
    @FunctionalInterface
    interface Of8<A, B, C, D, E, F, G, H> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h);
    }

    /** A kernel with 9 parameters. */
    @FunctionalInterface
    interface Of9<A, B, C, D, E, F, G, H, I> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i);
    }

    /** A kernel with 10 parameters. */
    @FunctionalInterface
    interface Of10<A, B, C, D, E, F, G, H, I, J> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j);
    }

    /** A kernel with 11 parameters. */
    @FunctionalInterface
    interface Of11<A, B, C, D, E, F, G, H, I, J, K> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k);
    }

    /** A kernel with 12 parameters. */
    @FunctionalInterface
    interface Of12<A, B, C, D, E, F, G, H, I, J, K, L> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l);
    }

    /** A kernel with 13 parameters. */
    @FunctionalInterface
    interface Of13<A, B, C, D, E, F, G, H, I, J, K, L, M> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l, M m);
    }

    /** A kernel with 14 parameters. */
    @FunctionalInterface
    interface Of14<A, B, C, D, E, F, G, H, I, J, K, L, M, N> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l, M m, N n);
    }

    /** A kernel with 15 parameters. */
    @FunctionalInterface
    interface Of15<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l, M m, N n, O o);
    }

    /** A kernel with 16 parameters. */
    @FunctionalInterface
    interface Of16<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P> extends KernelRef {
        /** Has the shape of the kernel. */
        void invoke(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l, M m, N n, O o, P p);
    }
}
