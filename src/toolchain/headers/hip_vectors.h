// Unlike CUDA's, HIP's vector types have operators. As templates, they give way to a program's own.
#ifndef __WAVEGRIND_HIP_VECTORS_H
#define __WAVEGRIND_HIP_VECTORS_H

#include "gpu_types.h"

#define __WAVEGRIND_FOR_VECTOR                            \
  template <class V, int Size = __vector_traits<V>::size> \
  __WAVEGRIND_BOTH
#define __WAVEGRIND_ELEMENT typename __vector_traits<V>::Element

#define __WAVEGRIND_VECTOR_OPERATOR(sign)                                                    \
  __WAVEGRIND_FOR_VECTOR V operator sign(V a, V b) {                                         \
    a.x = a.x sign b.x;                                                                      \
    if constexpr (Size > 1) a.y = a.y sign b.y;                                              \
    if constexpr (Size > 2) a.z = a.z sign b.z;                                              \
    if constexpr (Size > 3) a.w = a.w sign b.w;                                              \
    return a;                                                                                \
  }                                                                                          \
  __WAVEGRIND_FOR_VECTOR V operator sign(V a, __WAVEGRIND_ELEMENT b) { return a sign V(b); } \
  __WAVEGRIND_FOR_VECTOR V operator sign(__WAVEGRIND_ELEMENT a, V b) { return V(a) sign b; } \
  __WAVEGRIND_FOR_VECTOR V& operator sign## = (V & a, V b) { return a = a sign b; }          \
  __WAVEGRIND_FOR_VECTOR V& operator sign## = (V & a, __WAVEGRIND_ELEMENT b) { return a = a sign b; }

__WAVEGRIND_VECTOR_OPERATOR(+)
__WAVEGRIND_VECTOR_OPERATOR(-)
__WAVEGRIND_VECTOR_OPERATOR(*)
__WAVEGRIND_VECTOR_OPERATOR(/)
__WAVEGRIND_VECTOR_OPERATOR(%)
__WAVEGRIND_VECTOR_OPERATOR(&)
__WAVEGRIND_VECTOR_OPERATOR(|)
__WAVEGRIND_VECTOR_OPERATOR(^)
__WAVEGRIND_VECTOR_OPERATOR(<<)
__WAVEGRIND_VECTOR_OPERATOR(>>)

__WAVEGRIND_FOR_VECTOR V operator-(V a) { return a * -1; }
__WAVEGRIND_FOR_VECTOR V operator~(V a) { return a ^ -1; }
__WAVEGRIND_FOR_VECTOR bool operator==(V a, V b) {
  for (int index = 0; index < Size; ++index) {
    if ((&a.x)[index] != (&b.x)[index]) return false;
  }
  return true;
}
__WAVEGRIND_FOR_VECTOR bool operator!=(V a, V b) { return !(a == b); }

#endif
