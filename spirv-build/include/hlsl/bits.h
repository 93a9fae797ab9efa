// The intrinsics that look at the bits of numbers.

namespace __hlsl {

template <class T> using Words = If<sizeof(Lane<T>) == 4, Numbers<T> >;

#ifdef __HLSL_ENABLE_16_BIT
template <class T> using HalfWords = If<sizeof(Lane<T>) == 2, Any<T> >;
template <class T> using Halves = WithLane<T, half>;
template <class T> using Shorts = WithLane<T, int16_t>;
template <class T> using Ushorts = WithLane<T, uint16_t>;
#endif

inline uint4 byte_shifts() { return uint4(0, 8, 16, 24); }

} // namespace __hlsl

namespace hlsl {

#define _REINTERPRET(name, Operands, Result) _LANES1(name, Operands, Result, __builtin_bit_cast(__hlsl::Result<V>, x))
_REINTERPRET(asfloat, Words, Singles)
_REINTERPRET(asint, Words, Ints)
_REINTERPRET(asuint, Words, Uints)
#ifdef __HLSL_ENABLE_16_BIT
_REINTERPRET(asfloat16, HalfWords, Halves)
_REINTERPRET(asint16, HalfWords, Shorts)
_REINTERPRET(asuint16, HalfWords, Ushorts)
#endif

_LANES2(asdouble, Uints, Doubles, __builtin_hlsl_asdouble(x, y))

template <class A, class Low, class High, class T = __hlsl::Doubles<A> > void asuint(A a, out Low low, out High high) {
  using Bits = __hlsl::WithLane<__hlsl::Flat<T>, uint64_t>;
  Bits bits = __builtin_bit_cast(Bits, __hlsl::flat<T>(a));
  low = (Low)(__hlsl::Uints<T>)bits;
  high = (High)(__hlsl::Uints<T>)(bits >> 32);
}

template <class A, class Exponent, class T = __hlsl::Singles<A> > T frexp(A a, out Exponent exponent) {
  __hlsl::Flat<T> x = __hlsl::flat<T>(a);
  exponent = (Exponent)(T)select(x == 0, 0, (asint(x) >> 23 & 0xff) - 126);
  return (T)select(x == 0, x, asfloat((asuint(x) & 0x807fffffu) | 0x3f000000u));
}

_LANES1(f16tof32, Uints, Singles, __builtin_hlsl_elementwise_f16tof32(x))
_LANES1(f32tof16, Singles, Uints, __builtin_hlsl_elementwise_f32tof16(x))

_LANES1(countbits, Integers, Uints, __builtin_elementwise_popcount(x))
_LANES1(firstbithigh, Integers, Uints, __builtin_hlsl_elementwise_firstbithigh(x))
_LANES1(firstbitlow, Integers, Uints, __builtin_hlsl_elementwise_firstbitlow(x))
_LANES1(reversebits, Integers, Any, __builtin_elementwise_bitreverse((__hlsl::Unsigned<V>)x))

inline uint2 AddUint64(uint2 a, uint2 b) { return __builtin_hlsl_adduint64(a, b); }
inline uint4 AddUint64(uint4 a, uint4 b) { return __builtin_hlsl_adduint64(a, b); }

inline int dot4add_i8packed(uint a, uint b, int sum) { return __builtin_hlsl_dot4add_i8packed(a, b, sum); }
inline uint dot4add_u8packed(uint a, uint b, uint sum) { return __builtin_hlsl_dot4add_u8packed(a, b, sum); }

inline uint pack_u8(uint4 lanes) {
  uint4 placed = (lanes & 0xffu) << __hlsl::byte_shifts();
  return placed.x | placed.y | placed.z | placed.w;
}
inline uint pack_s8(int4 lanes) { return pack_u8(lanes); }
inline uint pack_clamp_u8(int4 lanes) { return pack_u8(clamp(lanes, 0, 255)); }
inline uint pack_clamp_s8(int4 lanes) { return pack_u8(clamp(lanes, -128, 127)); }
inline uint4 unpack_u8u32(uint word) { return (uint4)word >> __hlsl::byte_shifts() & 0xffu; }
inline int4 unpack_s8s32(uint word) { return (int4)(unpack_u8u32(word) << 24) >> 24; }

inline int4 D3DCOLORtoUBYTE4(float4 colour) { return (int4)(colour.zyxw * 255.001953); }

} // namespace hlsl
