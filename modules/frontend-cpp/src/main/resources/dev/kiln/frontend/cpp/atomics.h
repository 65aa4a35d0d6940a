// The atomic family. All are templates, so a file's own overload, such as an old atomicAdd for double, wins.
#pragma once

// AMD's system scope is much slower than its device scope. Elsewhere the widest scope serves for all.
#ifdef __KILN_AMD__
#define __KILN_ATOMIC(operation, scope, ...) __scoped_atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED, scope)
#else
#define __KILN_ATOMIC(operation, scope, ...) __atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED)
#endif

#define __KILN_FETCH(name, operation, scope) \
  template <class T> __KILN_DEVICE T name(T *address, __kiln::as<T> value) { \
    return __KILN_ATOMIC(fetch_##operation, scope, address, value); \
  }

#define __KILN_WRAPPING(name, next, scope) \
  template <class = void> __KILN_DEVICE unsigned name(unsigned *address, unsigned limit) { \
    unsigned old = __KILN_ATOMIC(load_n, scope, address); \
    while (!__KILN_ATOMIC(compare_exchange_n, scope, address, &old, next, false, __ATOMIC_RELAXED)) {} \
    return old; \
  }

#define __KILN_ATOMICS(suffix, scope) \
  __KILN_FETCH(atomicAdd##suffix, add, scope) \
  __KILN_FETCH(atomicSub##suffix, sub, scope) \
  __KILN_FETCH(atomicMin##suffix, min, scope) \
  __KILN_FETCH(atomicMax##suffix, max, scope) \
  __KILN_FETCH(atomicAnd##suffix, and, scope) \
  __KILN_FETCH(atomicOr##suffix, or, scope) \
  __KILN_FETCH(atomicXor##suffix, xor, scope) \
  __KILN_WRAPPING(atomicInc##suffix, old >= limit ? 0 : old + 1, scope) \
  __KILN_WRAPPING(atomicDec##suffix, old == 0 || old > limit ? limit : old - 1, scope) \
  template <class T> __KILN_DEVICE T atomicExch##suffix(T *address, __kiln::as<T> value) { \
    T old; \
    __KILN_ATOMIC(exchange, scope, address, &value, &old); \
    return old; \
  } \
  template <class T> __KILN_DEVICE T atomicCAS##suffix(T *address, __kiln::as<T> old, __kiln::as<T> value) { \
    __KILN_ATOMIC(compare_exchange, scope, address, &old, &value, false, __ATOMIC_RELAXED); \
    return old; \
  }

__KILN_ATOMICS(, __MEMORY_SCOPE_DEVICE)
__KILN_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
__KILN_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)
