// How an intrinsic brings its arguments to one type.
//
// The lanes convert as they would for `+`. A scalar spreads over the other arguments, and vectors or matrices of
// different sizes are cut to the smallest. Anything but numbers fails to match, so a program may add overloads.

namespace __hlsl {

template <class T> T value();

template <bool, class T = void> struct Enable {};
template <class T> struct Enable<true, T> { using Type = T; };
template <bool condition, class T = void> using If = typename Enable<condition, T>::Type;

template <bool, class Yes, class No> struct Choice { using Type = Yes; };
template <class Yes, class No> struct Choice<false, Yes, No> { using Type = No; };
template <bool condition, class Yes, class No> using Either = typename Choice<condition, Yes, No>::Type;

// A vector has no rows, and a scalar is a vector of one column.
template <class L, int R, int C> struct Shape {
  using Lane = L;
  static const int rows = R;
  static const int columns = C;
  static const int count = R == 0 ? C : R * C;
};

template <class T, bool = __is_arithmetic(T) || __is_enum(T)> struct ShapeOf {};
template <class T> struct ShapeOf<T, true> : Shape<Either<__is_enum(T), int, T>, 0, 1> {};
template <class L, int C> struct ShapeOf<vector<L, C>, false> : Shape<L, 0, C> {};
template <class L, int R, int C> struct ShapeOf<matrix<L, R, C>, false> : Shape<L, R, C> {};

template <class L, int R, int C> struct Build { using Type = matrix<L, R, C>; };
template <class L, int C> struct Build<L, 0, C> { using Type = vector<L, C>; };
template <class L> struct Build<L, 0, 1> { using Type = L; };

template <class T> using Lane = typename ShapeOf<T>::Lane;
template <class L, int C> using Vector = typename Build<L, 0, C>::Type;
template <class T, class L> using WithLane = typename Build<L, ShapeOf<T>::rows, ShapeOf<T>::columns>::Type;
// All lanes in one vector, which is what clang's built-in functions take.
template <class T> using Flat = Vector<Lane<T>, ShapeOf<T>::count>;

constexpr int least(int a, int b) { return a < b ? a : b; }

template <class A, class B> using CommonLane =
    Either<__is_same(Lane<A>, Lane<B>), Lane<A>, decltype(value<Lane<A> >() + value<Lane<B> >())>;

template <class A, class B, class X = ShapeOf<A>, class Y = ShapeOf<B> > using CommonPair =
    If<X::count == 1 || Y::count == 1 || (X::rows == 0) == (Y::rows == 0),
       typename Build<CommonLane<A, B>,
                      X::count == 1 ? Y::rows : Y::count == 1 ? X::rows : least(X::rows, Y::rows),
                      X::count == 1 ? Y::columns : Y::count == 1 ? X::columns : least(X::columns, Y::columns)>::Type>;

// The kinds of argument. Each gives the type in which an intrinsic works.
template <class T> using Any = WithLane<T, Lane<T> >;
template <class T> using Bools = WithLane<T, bool>;
template <class T> using Ints = WithLane<T, int>;
// clang passes and returns a matrix of `bool` wrongly.
template <class T> using Truths = Either<ShapeOf<T>::rows == 0, Bools<T>, Ints<T> >;
template <class T> using Uints = WithLane<T, uint>;
template <class T> using Singles = WithLane<T, float>;
template <class T> using Doubles = WithLane<T, double>;
template <class T> using Numbers = Either<__is_same(Lane<T>, bool), Ints<T>, Any<T> >;
template <class T> using Integers = Either<__is_floating_point(Lane<T>), Ints<T>, Numbers<T> >;
template <class T> using Unsigned = WithLane<T, __make_unsigned(Lane<Integers<T> >)>;
template <class T> using Floats = Either<__is_same(Lane<T>, half), Any<T>, Singles<T> >;
template <class T> using Reals = Either<__is_same(Lane<T>, double), Any<T>, Floats<T> >;

template <class T, class A, class = void> struct Spreads { static const bool holds = false; };
template <class T, class A> struct Spreads<T, A, If<ShapeOf<A>::count == 1 && ShapeOf<__remove_cv(T)>::rows != 0> > {
  static const bool holds = true;
};

// `(T)a`. clang's own cast spreads a scalar over a matrix without converting it.
template <class T, class A> If<Spreads<T, A>::holds, T> cast(A a) { return (T)(Lane<__remove_cv(T)>)a; }
template <class T, class A> constexpr If<!Spreads<T, A>::holds && !__is_pointer(A), T> cast(A a) { return (T)a; }
// An array arrives as a pointer.
template <class T, class A> If<__is_pointer(A), T> cast(A array) {
  using Element = __remove_cv(__remove_pointer(A));
  const int length = (ShapeOf<T>::count - 1) / ShapeOf<Element>::count + 1;
  Element copy[length];
  for (int index = 0; index < length; ++index) copy[index] = array[index];
  return (T)copy;
}

template <class T, class A> constexpr Flat<T> flat(A a) { return (Flat<T>)cast<T>(a); }

} // namespace __hlsl

// Defines an intrinsic that works lane by lane. `expression` sees the arguments as `x`, `y` and `z`, of the type `V`.
#define _LANES1(name, Operands, Result, expression) \
  template <class A, class T = __hlsl::Operands<A> > __hlsl::Result<T> name(A a) { \
    using V = __hlsl::Flat<T>; \
    V x = __hlsl::flat<T>(a); \
    return (__hlsl::Result<T>)(expression); \
  }
#define _LANES2(name, Operands, Result, expression) \
  template <class A, class B, class T = __hlsl::Operands<__hlsl::CommonPair<A, B> > > \
  __hlsl::Result<T> name(A a, B b) { \
    using V = __hlsl::Flat<T>; \
    V x = __hlsl::flat<T>(a); \
    V y = __hlsl::flat<T>(b); \
    return (__hlsl::Result<T>)(expression); \
  }
#define _LANES3(name, Operands, Result, expression) \
  template <class A, class B, class C, class T = __hlsl::Operands<__hlsl::CommonPair<__hlsl::CommonPair<A, B>, C> > > \
  __hlsl::Result<T> name(A a, B b, C c) { \
    using V = __hlsl::Flat<T>; \
    V x = __hlsl::flat<T>(a); \
    V y = __hlsl::flat<T>(b); \
    V z = __hlsl::flat<T>(c); \
    return (__hlsl::Result<T>)(expression); \
  }

// The same for a built-in function that, called by its own name, would take a `float` for a `double`.
#define _ALIAS(builtin) __attribute__((clang_builtin_alias(builtin)))
#define _BUILTIN(name, Operands, Result, builtin) \
  template <class V> _ALIAS(builtin) __hlsl::Result<V> __##name(V); \
  _LANES1(name, Operands, Result, __##name(x))
