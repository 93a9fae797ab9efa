// The intrinsics that work lane by lane, on scalars, vectors and matrices.

namespace __hlsl {

template <class V> If<__is_unsigned(Lane<V>), V> magnitude(V x) { return x; }
template <class V> If<!__is_unsigned(Lane<V>), V> magnitude(V x) { return __builtin_elementwise_abs(x); }

template <class V> If<__is_floating_point(Lane<V>), V> lesser(V x, V y) { return __builtin_elementwise_minnum(x, y); }
template <class V> If<__is_integral(Lane<V>), V> lesser(V x, V y) { return __builtin_elementwise_min(x, y); }
template <class V> If<__is_floating_point(Lane<V>), V> greater(V x, V y) { return __builtin_elementwise_maxnum(x, y); }
template <class V> If<__is_integral(Lane<V>), V> greater(V x, V y) { return __builtin_elementwise_max(x, y); }

template <class V> V ease(V t) { return t * t * ((V)3 - (V)2 * t); }

} // namespace __hlsl

namespace hlsl {

template <class A, class T = __hlsl::Bools<A> > bool all(A a) { return __builtin_hlsl_all(__hlsl::flat<T>(a)); }
template <class A, class T = __hlsl::Bools<A> > bool any(A a) { return __builtin_hlsl_any(__hlsl::flat<T>(a)); }
_LANES2(and, Bools, Truths, __builtin_hlsl_and(x, y))
_LANES2(or, Bools, Truths, __builtin_hlsl_or(x, y))

// The condition has a say in the shape, but not in the lanes.
template <class C, class A, class B, class T = __hlsl::CommonPair<__hlsl::Bools<C>, __hlsl::CommonPair<A, B> >,
          class Result = __hlsl::WithLane<T, __hlsl::CommonLane<A, B> > >
Result select(C condition, A a, B b) {
  using namespace __hlsl;
  return (Result)__builtin_hlsl_select(flat<Bools<T> >(condition), flat<Result>(a), flat<Result>(b));
}

_LANES1(abs, Numbers, Any, __hlsl::magnitude(x))
_BUILTIN(sign, Numbers, Ints, __builtin_hlsl_elementwise_sign)
_LANES2(min, Numbers, Any, __hlsl::lesser(x, y))
_LANES2(max, Numbers, Any, __hlsl::greater(x, y))
_LANES3(clamp, Numbers, Any, __builtin_hlsl_elementwise_clamp(x, y, z))
_LANES1(saturate, Reals, Any, __builtin_hlsl_elementwise_saturate(x))
_LANES3(mad, Numbers, Any, x * y + z)
_LANES3(fma, Doubles, Any, __builtin_elementwise_fma(x, y, z))
_LANES1(rcp, Reals, Any, (V)1 / x)

_LANES2(step, Floats, Any, select(y < x, (V)0, (V)1))
_LANES3(lerp, Floats, Any, __builtin_hlsl_lerp(x, y, z))

// Vulkan's own is undefined when the edges are reversed, and HLSL's is not.
_LANES3(smoothstep, Floats, Any, __hlsl::ease(saturate((z - x) / (y - x))))

_LANES1(ceil, Floats, Any, __builtin_elementwise_ceil(x))
_LANES1(floor, Floats, Any, __builtin_elementwise_floor(x))
_LANES1(round, Floats, Any, __builtin_elementwise_roundeven(x))
_LANES1(trunc, Floats, Any, __builtin_elementwise_trunc(x))
_LANES1(frac, Floats, Any, __builtin_hlsl_elementwise_frac(x))
_LANES2(fmod, Floats, Any, __builtin_elementwise_fmod(x, y))

template <class A, class Whole, class T = __hlsl::Floats<A> > T modf(A x, out Whole whole) {
  whole = __hlsl::cast<Whole>(trunc(x));
  return (T)x - trunc(x);
}

_LANES1(sqrt, Floats, Any, __builtin_elementwise_sqrt(x))
_LANES1(rsqrt, Floats, Any, __builtin_hlsl_elementwise_rsqrt(x))
_LANES2(pow, Floats, Any, __builtin_elementwise_pow(x, y))
_LANES1(exp, Floats, Any, __builtin_elementwise_exp(x))
_LANES1(exp2, Floats, Any, __builtin_elementwise_exp2(x))
_LANES1(log, Floats, Any, __builtin_elementwise_log(x))
_LANES1(log2, Floats, Any, __builtin_elementwise_log2(x))
_LANES1(log10, Floats, Any, __builtin_elementwise_log10(x))
_LANES2(ldexp, Floats, Any, x * __builtin_elementwise_exp2(y))

_LANES1(degrees, Floats, Any, __builtin_hlsl_elementwise_degrees(x))
_LANES1(radians, Floats, Any, __builtin_hlsl_elementwise_radians(x))
_LANES1(sin, Floats, Any, __builtin_elementwise_sin(x))
_LANES1(cos, Floats, Any, __builtin_elementwise_cos(x))
_LANES1(tan, Floats, Any, __builtin_elementwise_tan(x))
_LANES1(asin, Floats, Any, __builtin_elementwise_asin(x))
_LANES1(acos, Floats, Any, __builtin_elementwise_acos(x))
_LANES1(atan, Floats, Any, __builtin_elementwise_atan(x))
_LANES2(atan2, Floats, Any, __builtin_elementwise_atan2(x, y))
_LANES1(sinh, Floats, Any, __builtin_elementwise_sinh(x))
_LANES1(cosh, Floats, Any, __builtin_elementwise_cosh(x))
_LANES1(tanh, Floats, Any, __builtin_elementwise_tanh(x))

template <class A, class Sine, class Cosine, class = __hlsl::Floats<A> >
void sincos(A x, out Sine sine, out Cosine cosine) {
  sine = __hlsl::cast<Sine>(sin(x));
  cosine = __hlsl::cast<Cosine>(cos(x));
}

_BUILTIN(isinf, Floats, Truths, __builtin_hlsl_elementwise_isinf)
_BUILTIN(isnan, Floats, Truths, __builtin_hlsl_elementwise_isnan)
_LANES1(isfinite, Floats, Truths, !or(isinf(x), isnan(x)))

} // namespace hlsl
