// The type `half` that HIP and CUDA share, and the macro that also makes their bfloat16.
#ifndef __WAVEGRIND_GPU_HALF_H
#define __WAVEGRIND_GPU_HALF_H

#include <type_traits>

#include "gpu_types.h"

// As templates, the operators leave mixed expressions such as `h * 2.0f` to float.
#define __WAVEGRIND_SAME(Type) template <class T, std::enable_if_t<std::is_same<T, Type>::value, int> = 0>
#define __WAVEGRIND_HALF_OPERATOR(Type, sign, name)                                                         \
  __WAVEGRIND_SAME(Type) __WAVEGRIND_BOTH Type operator sign(T a, T b) { return Type(a.data sign b.data); } \
  __WAVEGRIND_BOTH Type& operator sign## = (Type & a, Type b) { return a = a sign b; }                      \
  __WAVEGRIND_BOTH Type name(Type a, Type b) { return a sign b; }
#define __WAVEGRIND_HALF_ARITHMETIC(Type, suffix)                                                  \
  __WAVEGRIND_HALF_OPERATOR(Type, +, __hadd##suffix)                                               \
  __WAVEGRIND_HALF_OPERATOR(Type, -, __hsub##suffix)                                               \
  __WAVEGRIND_HALF_OPERATOR(Type, *, __hmul##suffix)                                               \
  __WAVEGRIND_HALF_OPERATOR(Type, /, __h##suffix##div)                                             \
  __WAVEGRIND_BOTH Type operator-(Type a) { return Type(-a.data); }                                \
  __WAVEGRIND_BOTH Type __hneg##suffix(Type a) { return -a; }                                      \
  __WAVEGRIND_BOTH Type __habs##suffix(Type a) { return Type(__builtin_elementwise_abs(a.data)); } \
  __WAVEGRIND_BOTH Type __hmax##suffix(Type a, Type b) {                                           \
    return Type(__builtin_elementwise_max(a.data, b.data));                                        \
  }                                                                                                \
  __WAVEGRIND_BOTH Type __hmin##suffix(Type a, Type b) {                                           \
    return Type(__builtin_elementwise_min(a.data, b.data));                                        \
  }                                                                                                \
  __WAVEGRIND_BOTH Type __hfma##suffix(Type a, Type b, Type c) {                                   \
    return Type(__builtin_elementwise_fma(a.data, b.data, c.data));                                \
  }
#define __WAVEGRIND_HALF_COMPARISON(Type, sign, name)                                                 \
  __WAVEGRIND_SAME(Type) __WAVEGRIND_BOTH bool operator sign(T a, T b) { return a.data sign b.data; } \
  __WAVEGRIND_BOTH bool name(Type a, Type b) { return a sign b; }
#define __WAVEGRIND_HALF_FUNCTION(One, Two, name, expression) \
  __WAVEGRIND_DEVICE One h##name(One value) {                 \
    const float x = value;                                    \
    return expression;                                        \
  }                                                           \
  __WAVEGRIND_DEVICE Two h2##name(Two value) { return {h##name(value.x), h##name(value.y)}; }

/// `word` is the type's name in the conversions: `half` or `bfloat16`.
#define __WAVEGRIND_HALF_TYPES(One, Two, Native, word)                                                      \
  struct One {                                                                                              \
    Native data;                                                                                            \
    One() = default;                                                                                        \
    template <class T,                                                                                      \
              std::enable_if_t<std::is_arithmetic<T>::value || std::is_same<T, Native>::value, int> = 0>    \
    __WAVEGRIND_BOTH constexpr One(T value) : data(static_cast<Native>(value)) {}                           \
    __WAVEGRIND_BOTH constexpr operator float() const { return data; }                                      \
  };                                                                                                        \
  struct Two {                                                                                              \
    typedef Native Pair __attribute__((ext_vector_type(2)));                                                \
    union {                                                                                                 \
      Pair data;                                                                                            \
      struct {                                                                                              \
        One x, y;                                                                                           \
      };                                                                                                    \
    };                                                                                                      \
    Two() = default;                                                                                        \
    __WAVEGRIND_BOTH explicit Two(Pair pair) : data(pair) {}                                                \
    __WAVEGRIND_BOTH Two(One low, One high) : data{low.data, high.data} {}                                  \
  };                                                                                                        \
  __WAVEGRIND_HALF_ARITHMETIC(One, )                                                                        \
  __WAVEGRIND_HALF_ARITHMETIC(Two, 2)                                                                       \
  __WAVEGRIND_HALF_COMPARISON(One, ==, __heq)                                                               \
  __WAVEGRIND_HALF_COMPARISON(One, !=, __hneu)                                                              \
  __WAVEGRIND_HALF_COMPARISON(One, <, __hlt)                                                                \
  __WAVEGRIND_HALF_COMPARISON(One, <=, __hle)                                                               \
  __WAVEGRIND_HALF_COMPARISON(One, >, __hgt)                                                                \
  __WAVEGRIND_HALF_COMPARISON(One, >=, __hge)                                                               \
  __WAVEGRIND_HALF_FUNCTION(One, Two, sqrt, sqrtf(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, rsqrt, rsqrtf(x))                                                     \
  __WAVEGRIND_HALF_FUNCTION(One, Two, rcp, 1 / x)                                                           \
  __WAVEGRIND_HALF_FUNCTION(One, Two, exp, __expf(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, exp2, exp2f(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, log, __logf(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, log2, __log2f(x))                                                     \
  __WAVEGRIND_HALF_FUNCTION(One, Two, sin, sinf(x))                                                         \
  __WAVEGRIND_HALF_FUNCTION(One, Two, cos, cosf(x))                                                         \
  __WAVEGRIND_HALF_FUNCTION(One, Two, floor, floorf(x))                                                     \
  __WAVEGRIND_HALF_FUNCTION(One, Two, ceil, ceilf(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, rint, rintf(x))                                                       \
  __WAVEGRIND_HALF_FUNCTION(One, Two, trunc, truncf(x))                                                     \
  __WAVEGRIND_BOTH bool __hne(One a, One b) { return a < b || a > b; }                                      \
  __WAVEGRIND_BOTH bool __hisnan(One a) { return a != a; }                                                  \
  __WAVEGRIND_BOTH One __float2##word(float value) { return value; }                                        \
  __WAVEGRIND_BOTH One __float2##word##_rn(float value) { return value; }                                   \
  __WAVEGRIND_BOTH One __double2##word(double value) { return value; }                                      \
  __WAVEGRIND_BOTH One __int2##word##_rn(int value) { return value; }                                       \
  __WAVEGRIND_BOTH One __uint2##word##_rn(unsigned value) { return value; }                                 \
  __WAVEGRIND_BOTH float __##word##2float(One value) { return value; }                                      \
  __WAVEGRIND_BOTH int __##word##2int_rz(One value) { return value.data; }                                  \
  __WAVEGRIND_BOTH int __##word##2int_rn(One value) { return __builtin_rintf(value); }                      \
  __WAVEGRIND_BOTH short __##word##_as_short(One value) { return __builtin_bit_cast(short, value); }        \
  __WAVEGRIND_BOTH uint16_t __##word##_as_ushort(One value) { return __builtin_bit_cast(uint16_t, value); } \
  __WAVEGRIND_BOTH One __short_as_##word(short bits) { return __builtin_bit_cast(One, bits); }              \
  __WAVEGRIND_BOTH One __ushort_as_##word(uint16_t bits) { return __builtin_bit_cast(One, bits); }          \
  __WAVEGRIND_BOTH Two make_##word##2(One low, One high) { return {low, high}; }                            \
  __WAVEGRIND_BOTH Two __halves2##word##2(One low, One high) { return {low, high}; }                        \
  __WAVEGRIND_BOTH Two __##word##2##word##2(One value) { return {value, value}; }                           \
  __WAVEGRIND_BOTH Two __float2##word##2_rn(float value) { return {value, value}; }                         \
  __WAVEGRIND_BOTH Two __floats2##word##2_rn(float low, float high) { return {low, high}; }                 \
  __WAVEGRIND_BOTH Two __float22##word##2_rn(float2 pair) { return {pair.x, pair.y}; }                      \
  __WAVEGRIND_BOTH float2 __##word##22float2(Two pair) { return make_float2(pair.x, pair.y); }              \
  __WAVEGRIND_BOTH One __low2##word(Two pair) { return pair.x; }                                            \
  __WAVEGRIND_BOTH One __high2##word(Two pair) { return pair.y; }                                           \
  __WAVEGRIND_BOTH float __low2float(Two pair) { return pair.x; }                                           \
  __WAVEGRIND_BOTH float __high2float(Two pair) { return pair.y; }                                          \
  __WAVEGRIND_BOTH Two __lowhigh2highlow(Two pair) { return {pair.y, pair.x}; }                             \
  __WAVEGRIND_DEVICE One atomicAdd(One* address, One value) {                                               \
    return __scoped_atomic_fetch_add(&address->data, value.data, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);  \
  }

__WAVEGRIND_HALF_TYPES(__half, __half2, _Float16, half)
using half = __half;
using half2 = __half2;

#endif
