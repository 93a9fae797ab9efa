// The names of scalars, vectors and matrices.

// An attribute that clang ignores would leave the module without what it asks for.
#pragma clang diagnostic error "-Wunknown-attributes"
#pragma clang diagnostic error "-Wignored-attributes"
// These conversions are everyday HLSL.
#pragma clang diagnostic ignored "-Wimplicit-int-float-conversion"
#pragma clang diagnostic ignored "-Wsign-conversion"

namespace hlsl {

typedef unsigned int uint;
typedef unsigned int dword;
typedef unsigned int uint32_t;
typedef int int32_t;
typedef unsigned long uint64_t;
typedef long int64_t;
typedef float float32_t;
typedef double float64_t;
typedef uint uint8_t4_packed;
typedef uint int8_t4_packed;

// These promise only a least precision.
typedef float min10float;
typedef float min16float;
typedef int min12int;
typedef int min16int;
typedef uint min16uint;

#define _VECTORS(T) \
  typedef vector<T, 1> T##1; \
  typedef vector<T, 2> T##2; \
  typedef vector<T, 3> T##3; \
  typedef vector<T, 4> T##4;
#define _ROWS(T, R) \
  typedef matrix<T, R, 1> T##R##x1; \
  typedef matrix<T, R, 2> T##R##x2; \
  typedef matrix<T, R, 3> T##R##x3; \
  typedef matrix<T, R, 4> T##R##x4;
#define _SHAPES(T) _VECTORS(T) _ROWS(T, 1) _ROWS(T, 2) _ROWS(T, 3) _ROWS(T, 4)

// clang passes and returns a matrix of `bool` wrongly.
_VECTORS(bool)
_SHAPES(int) _SHAPES(int32_t) _SHAPES(int64_t) _SHAPES(min12int) _SHAPES(min16int)
_SHAPES(uint) _SHAPES(uint32_t) _SHAPES(uint64_t) _SHAPES(dword) _SHAPES(min16uint)
_SHAPES(half) _SHAPES(float) _SHAPES(double) _SHAPES(float32_t) _SHAPES(float64_t) _SHAPES(min10float) _SHAPES(min16float)

#ifdef __HLSL_ENABLE_16_BIT
typedef unsigned short uint16_t;
typedef short int16_t;
typedef half float16_t;
_SHAPES(int16_t) _SHAPES(uint16_t) _SHAPES(float16_t)
#endif

} // namespace hlsl

namespace __hlsl {

// What the built-in front end puts in front of a member that has a `vk::offset`.
template <long bytes> struct Gap {
  static_assert(bytes > 0 && bytes % 4 == 0, "a vk::offset must be a multiple of 4, and past the member before it");
  uint words[bytes > 0 ? (bytes + 3) / 4 : 1];
};
template <> struct Gap<0> {};

} // namespace __hlsl
