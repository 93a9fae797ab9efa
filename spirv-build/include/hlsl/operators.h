// The operators, with HLSL's conversions. The front end calls these where clang's own may give a wrong result.

namespace __hlsl {
namespace op {

// Keeps clang from evaluating an operator on constant vectors. A scalar stays a constant.
template <class T> constexpr T opaque(T x) { return x; }
template <class L, int C> vector<L, C> opaque(vector<L, C> x) { return x; }

// A vector of one lane becomes a scalar, which spreads over a longer one.
template <class T> constexpr T spreadable(T x) { return x; }
template <class L> L spreadable(vector<L, 1> x) { return x[0]; }

// The types in which an operator works.
template <class A, class B> using Arithmetic = Numbers<CommonPair<A, B> >;
template <class A, class B> using Shifted = WithLane<CommonPair<A, B>, Lane<Numbers<A> > >;

template <class T> using Verdict = Either<ShapeOf<T>::count == 1, bool, Ints<T> >;

// A struct has operators of its own.
#define _BINARY(name, op, Operands, Result, right) \
  template <class A, class B, class T = Operands<A, B> > constexpr Result<T> name(A a, B b) { \
    return (Result<T>)(Flat<Result<T> >)(opaque(flat<T>(a)) op (right)); \
  } \
  template <class A, class B, class = If<__is_class(A)> > auto name(A a, B b) -> decltype(a op b) { return a op b; }

#define _ASSIGNING(name, op, Operands, right) \
  _BINARY(name, op, Operands, Any, right) \
  template <class A, class B> A name##_into(inout A a, B b) { return a = cast<A>(name(a, b)); }

#define _DISTANCE flat<T>(b) & (Lane<T>)(8 * sizeof(Lane<T>) - 1)

#define _UNARY(name, op) \
  template <class A, class T = Numbers<A> > constexpr T name(A a) { return (T)(op flat<T>(a)); } \
  template <class A, class = If<__is_class(A)> > auto name(A a) -> decltype(op a) { return op a; }

_ASSIGNING(add, +, Arithmetic, flat<T>(b))
_ASSIGNING(subtract, -, Arithmetic, flat<T>(b))
_ASSIGNING(multiply, *, Arithmetic, flat<T>(b))
_ASSIGNING(divide, /, Arithmetic, flat<T>(b))
_ASSIGNING(remainder, %, Arithmetic, flat<T>(b))
_ASSIGNING(shift_left, <<, Shifted, _DISTANCE)
_ASSIGNING(shift_right, >>, Shifted, _DISTANCE)
_ASSIGNING(bit_and, &, CommonPair, flat<T>(b))
_ASSIGNING(bit_or, |, CommonPair, flat<T>(b))
_ASSIGNING(bit_xor, ^, CommonPair, flat<T>(b))
_BINARY(less, <, Arithmetic, Verdict, flat<T>(b))
_BINARY(greater, >, Arithmetic, Verdict, flat<T>(b))
_BINARY(less_equal, <=, Arithmetic, Verdict, flat<T>(b))
_BINARY(greater_equal, >=, Arithmetic, Verdict, flat<T>(b))
_BINARY(equal, ==, Arithmetic, Verdict, flat<T>(b))
_BINARY(not_equal, !=, Arithmetic, Verdict, flat<T>(b))
_UNARY(negate, -)
_UNARY(complement, ~)

#undef _BINARY
#undef _ASSIGNING
#undef _DISTANCE
#undef _UNARY

} // namespace op
} // namespace __hlsl
