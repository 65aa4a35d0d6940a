// A stand-in for any type, constant or function of a vendor's host API. It takes any arguments, converts to anything,
// and has each member that the file names. It is for the host alone, so device code that uses it is an error.
// HostCode.java writes the two lists of names.
#pragma once

struct __kiln_unknown;
struct __kiln_any_member {
#include "../unknown-members.h"
};

template <class... T> using __kiln_if_unknown = __kiln::when<(__is_base_of(__kiln_unknown, T) || ...)>;

struct __kiln_unknown : __kiln_any_member {
  // Its size is a guess, so a file is compiled with a second one too, and must give the same device code.
#ifdef __KILN_SECOND_GUESS__
  __attribute__((aligned(16))) char __bytes[48];
#endif
  template <class... A> __kiln_unknown(A &&...) {}
  template <class T, __kiln::when<!__is_base_of(__kiln_unknown, T)> = 0> operator T() const { throw 0; }
  operator long() const;
  template <class... A> __kiln_unknown operator()(A &&...) const { return {}; }
  template <class T> __kiln_unknown &operator[](T) const { throw 0; }
  __kiln_unknown *operator->() const;
  __kiln_unknown &operator*() const, &operator++() const, &operator++(int) const;
  __kiln_unknown operator-() const, operator~() const;
  bool operator!() const;
};

#define __KILN_UNKNOWN_OPERATOR(R, op) \
  template <class T, class U, __kiln_if_unknown<T, U> = 0> R operator op(const T &, const U &) { throw 0; }
#define __KILN_UNKNOWN_ARITHMETIC(op) __KILN_UNKNOWN_OPERATOR(long, op) __KILN_UNKNOWN_OPERATOR(long, op##=)
__KILN_UNKNOWN_ARITHMETIC(+) __KILN_UNKNOWN_ARITHMETIC(-) __KILN_UNKNOWN_ARITHMETIC(*) __KILN_UNKNOWN_ARITHMETIC(/)
__KILN_UNKNOWN_ARITHMETIC(%) __KILN_UNKNOWN_ARITHMETIC(&) __KILN_UNKNOWN_ARITHMETIC(|) __KILN_UNKNOWN_ARITHMETIC(^)
__KILN_UNKNOWN_OPERATOR(bool, ==) __KILN_UNKNOWN_OPERATOR(bool, !=) __KILN_UNKNOWN_OPERATOR(bool, <)
__KILN_UNKNOWN_OPERATOR(bool, >) __KILN_UNKNOWN_OPERATOR(bool, <=) __KILN_UNKNOWN_OPERATOR(bool, >=)
__KILN_UNKNOWN_OPERATOR(long, >>)
// The left side may be a stream.
template <class T, class U, __kiln_if_unknown<T, U> = 0> T &&operator<<(T &&, const U &) { throw 0; }

#define __KILN_UNKNOWN_VALUE(name) extern __kiln_unknown name;
#define __KILN_UNKNOWN_TEMPLATE(name) template <class... T, class... A> __kiln_unknown name(A &&...) { return {}; }
#define __KILN_UNKNOWN_TYPE(name) \
  struct name : __kiln_unknown { template <class... A> name(A &&...) {} };

// This takes the place of host code that still does not compile.
__kiln_unknown __kiln_left_out();
