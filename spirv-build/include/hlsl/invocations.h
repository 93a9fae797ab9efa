// The intrinsics that involve other invocations: derivatives, barriers, waves and atomics.

template <class V> V __spirv_GroupNonUniformBroadcastFirst(uint scope, V x);

namespace __hlsl {

enum { subgroup_scope = 3 };

// HLSL cannot spell a reference to device memory, but a buffer's subscript yields one.
template <class T> using InDevice = decltype(value<RWStructuredBuffer<T> >()[0]);

} // namespace __hlsl

#define discard __builtin_hlsl_elementwise_clip(-1.0f)

namespace hlsl {

template <class A, class T = __hlsl::Floats<A> > void clip(A a) {
  if (any(__hlsl::flat<T>(a) < 0)) discard;
}

_LANES1(ddx, Floats, Any, __builtin_spirv_ddx(x))
_LANES1(ddy, Floats, Any, __builtin_spirv_ddy(x))
_LANES1(ddx_coarse, Floats, Any, __builtin_hlsl_elementwise_ddx_coarse(x))
_LANES1(ddy_coarse, Floats, Any, __builtin_hlsl_elementwise_ddy_coarse(x))
_LANES1(ddx_fine, Floats, Any, __builtin_hlsl_elementwise_ddx_fine(x))
_LANES1(ddy_fine, Floats, Any, __builtin_hlsl_elementwise_ddy_fine(x))
_LANES1(fwidth, Floats, Any, __builtin_spirv_fwidth(x))

inline void AllMemoryBarrier() { __builtin_hlsl_all_memory_barrier(); }
inline void AllMemoryBarrierWithGroupSync() { __builtin_hlsl_all_memory_barrier_with_group_sync(); }
inline void DeviceMemoryBarrier() { __builtin_hlsl_device_memory_barrier(); }
inline void DeviceMemoryBarrierWithGroupSync() { __builtin_hlsl_device_memory_barrier_with_group_sync(); }
inline void GroupMemoryBarrier() { __builtin_hlsl_group_memory_barrier(); }
inline void GroupMemoryBarrierWithGroupSync() { __builtin_hlsl_group_memory_barrier_with_group_sync(); }

inline uint NonUniformResourceIndex(uint index) { return __builtin_hlsl_resource_nonuniformindex(index); }

inline uint WaveGetLaneCount() { return __builtin_hlsl_wave_get_lane_count(); }
inline uint WaveGetLaneIndex() { return __builtin_hlsl_wave_get_lane_index(); }
inline bool WaveIsFirstLane() { return __builtin_hlsl_wave_is_first_lane(); }
inline bool WaveActiveAllTrue(bool holds) { return __builtin_hlsl_wave_active_all_true(holds); }
inline bool WaveActiveAnyTrue(bool holds) { return __builtin_hlsl_wave_active_any_true(holds); }
inline uint4 WaveActiveBallot(bool holds) { return __builtin_hlsl_wave_active_ballot(holds); }
inline uint WaveActiveCountBits(bool holds) { return __builtin_hlsl_wave_active_count_bits(holds); }
inline uint WavePrefixCountBits(bool holds) { return __builtin_hlsl_wave_prefix_count_bits(holds); }

_BUILTIN(WaveActiveAllEqual, Any, Truths, __builtin_hlsl_wave_active_all_equal)
_BUILTIN(WaveActiveBitAnd, Integers, Any, __builtin_hlsl_wave_active_bit_and)
_BUILTIN(WaveActiveBitOr, Integers, Any, __builtin_hlsl_wave_active_bit_or)
_BUILTIN(WaveActiveBitXor, Integers, Any, __builtin_hlsl_wave_active_bit_xor)
_BUILTIN(WaveActiveProduct, Numbers, Any, __builtin_hlsl_wave_active_product)
_BUILTIN(WaveActiveSum, Numbers, Any, __builtin_hlsl_wave_active_sum)
_BUILTIN(WavePrefixProduct, Numbers, Any, __builtin_hlsl_wave_prefix_product)
_BUILTIN(WavePrefixSum, Numbers, Any, __builtin_hlsl_wave_prefix_sum)
_LANES1(WaveReadLaneFirst, Any, Any, __spirv_GroupNonUniformBroadcastFirst(__hlsl::subgroup_scope, x))

// clang takes the lanes of every integer vector for signed, so these go one by one.
#define _WAVE_EXTREME(name, builtin) \
  template <class L> _ALIAS(builtin) L __##name(L); \
  template <class L> L __each_##name(L x) { return __##name(x); } \
  template <class L, int N> vector<L, N> __each_##name(vector<L, N> x) { \
    [unroll] for (int lane = 0; lane < N; ++lane) x[lane] = __##name(x[lane]); \
    return x; \
  } \
  _LANES1(name, Numbers, Any, __each_##name(x))
_WAVE_EXTREME(WaveActiveMax, __builtin_hlsl_wave_active_max)
_WAVE_EXTREME(WaveActiveMin, __builtin_hlsl_wave_active_min)

template <class V> _ALIAS(__builtin_hlsl_wave_read_lane_at) V __read_lane(V, uint);
template <class A, class T = __hlsl::Any<A> > T WaveReadLaneAt(A a, uint lane) {
  return (T)__read_lane(__hlsl::flat<T>(a), lane);
}

_BUILTIN(QuadReadAcrossX, Numbers, Any, __builtin_hlsl_quad_read_across_x)
_BUILTIN(QuadReadAcrossY, Numbers, Any, __builtin_hlsl_quad_read_across_y)
_BUILTIN(QuadReadAcrossDiagonal, Numbers, Any, __builtin_hlsl_quad_read_across_diagonal)

template <class A, class T = __hlsl::Any<A> > T QuadReadLaneAt(A a, uint lane) {
  return WaveReadLaneAt(a, (WaveGetLaneIndex() & ~3u) | lane);
}

inline bool QuadAny(bool holds) {
  bool in_row = or(holds, QuadReadAcrossX(holds));
  return or(in_row, QuadReadAcrossY(in_row));
}
inline bool QuadAll(bool holds) { return !QuadAny(!holds); }

// clang declares `InterlockedAdd` and `InterlockedOr`, for an `original` of the destination's own type.
#define _FETCH(name, operation, T, Place, scope) \
  template <class Original> void name(Place place, T operand, out Original original) { \
    original = (Original)__scoped_atomic_##operation(__builtin_addressof(place), operand, __ATOMIC_RELAXED, scope); \
  }
#define _UPDATE(name, operation, T, Place, scope) \
  _FETCH(name, operation, T, Place, scope) \
  template <class = void> void name(Place place, T operand) { \
    __scoped_atomic_##operation(__builtin_addressof(place), operand, __ATOMIC_RELAXED, scope); \
  }
#define _ATOMICS_IN(T, Place, scope) \
  _FETCH(InterlockedAdd, fetch_add, T, Place, scope) \
  _FETCH(InterlockedOr, fetch_or, T, Place, scope) \
  _FETCH(InterlockedExchange, exchange_n, T, Place, scope) \
  _UPDATE(InterlockedAnd, fetch_and, T, Place, scope) \
  _UPDATE(InterlockedXor, fetch_xor, T, Place, scope) \
  _UPDATE(InterlockedMin, fetch_min, T, Place, scope) \
  _UPDATE(InterlockedMax, fetch_max, T, Place, scope) \
  template <class Original> void InterlockedCompareExchange(Place place, T expected, T operand, out Original original) { \
    __scoped_atomic_compare_exchange_n(__builtin_addressof(place), __builtin_addressof(expected), operand, false, \
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope); \
    original = (Original)expected; \
  } \
  template <class Original = T> void InterlockedCompareStore(Place place, T expected, T operand) { \
    Original original; \
    InterlockedCompareExchange(place, expected, operand, original); \
  }
#define _ATOMICS(T) \
  _ATOMICS_IN(T, groupshared T, __MEMORY_SCOPE_WRKGRP) \
  _ATOMICS_IN(T, __hlsl::InDevice<T>, __MEMORY_SCOPE_DEVICE)
_ATOMICS(int) _ATOMICS(uint) _ATOMICS(int64_t) _ATOMICS(uint64_t)

} // namespace hlsl
