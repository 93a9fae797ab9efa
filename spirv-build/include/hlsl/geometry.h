// The intrinsics that take vectors and matrices as wholes.

namespace __hlsl {

template <class A, class B> using Vectors = If<ShapeOf<A>::rows == 0 && ShapeOf<B>::rows == 0, CommonPair<A, B> >;
template <class A, class B> using Product = Lane<Numbers<CommonLane<A, B> > >;

template <class L> L inner(L x, L y) { return x * y; }
template <class L, int N> L inner(vector<L, N> x, vector<L, N> y) { return __builtin_hlsl_dot(x, y); }
template <int N> double inner(vector<double, N> x, vector<double, N> y) {
  double sum = x[0] * y[0];
  for (int lane = 1; lane < N; ++lane) sum += x[lane] * y[lane];
  return sum;
}

template <class L> L norm(L x) { return __builtin_elementwise_abs(x); }
template <class L, int N> L norm(vector<L, N> x) { return __builtin_spirv_length(x); }

// The determinant of two rows, in the columns `i` and `j`.
template <class Row> Lane<Row> minor(Row upper, Row lower, int i, int j) {
  return upper[i] * lower[j] - upper[j] * lower[i];
}

template <class L> L volume(matrix<L, 1, 1> m) { return m[0][0]; }
template <class L> L volume(matrix<L, 2, 2> m) { return minor(m[0], m[1], 0, 1); }
template <class L> L volume(matrix<L, 3, 3> m) {
  return m[0][0] * minor(m[1], m[2], 1, 2) - m[0][1] * minor(m[1], m[2], 0, 2) + m[0][2] * minor(m[1], m[2], 0, 1);
}
template <class L> L volume(matrix<L, 4, 4> m) {
  return minor(m[0], m[1], 0, 1) * minor(m[2], m[3], 2, 3) - minor(m[0], m[1], 0, 2) * minor(m[2], m[3], 1, 3) +
         minor(m[0], m[1], 0, 3) * minor(m[2], m[3], 1, 2) + minor(m[0], m[1], 1, 2) * minor(m[2], m[3], 0, 3) -
         minor(m[0], m[1], 1, 3) * minor(m[2], m[3], 0, 2) + minor(m[0], m[1], 2, 3) * minor(m[2], m[3], 0, 1);
}

} // namespace __hlsl

namespace hlsl {

template <class A, class B, class T = __hlsl::Numbers<__hlsl::Vectors<A, B> > > __hlsl::Lane<T> dot(A a, B b) {
  return __hlsl::inner((T)a, (T)b);
}

template <class A, class T = __hlsl::Floats<__hlsl::Vectors<A, A> > > __hlsl::Lane<T> length(A a) {
  return __hlsl::norm((T)a);
}

template <class A, class B, class T = __hlsl::Floats<__hlsl::Vectors<A, B> > > __hlsl::Lane<T> distance(A a, B b) {
  return length((T)a - (T)b);
}

template <class A, class T = __hlsl::Floats<__hlsl::Vectors<A, A> > > T normalize(A a) {
  return __builtin_hlsl_normalize((T)a);
}

template <class A, class B, class T = vector<__hlsl::Lane<__hlsl::Reals<__hlsl::Vectors<A, B> > >, 3> >
T cross(A a, B b) {
  T x = (T)a;
  T y = (T)b;
  return x.yzx * y.zxy - x.zxy * y.yzx;
}

template <class A, class B, class T = __hlsl::Floats<__hlsl::Vectors<A, B> > > T reflect(A ray, B normal) {
  return (T)ray - 2 * dot((T)ray, (T)normal) * (T)normal;
}

template <class A, class B, class T = __hlsl::Floats<__hlsl::Vectors<A, B> > >
T refract(A ray, B normal, __hlsl::Lane<T> ratio) {
  __hlsl::Lane<T> cosine = dot((T)ray, (T)normal);
  __hlsl::Lane<T> square = 1 - ratio * ratio * (1 - cosine * cosine);
  return select(square < 0, 0, ratio * (T)ray - (ratio * cosine + sqrt(square)) * (T)normal);
}

template <class A, class B, class C, class T = __hlsl::Floats<__hlsl::Vectors<__hlsl::Vectors<A, B>, C> > >
T faceforward(A normal, B ray, C reference) {
  return select(dot((T)ray, (T)reference) < 0, (T)normal, -(T)normal);
}

template <class A, class B, class T = vector<__hlsl::Product<A, B>, 4> > T dst(A a, B b) {
  T x = (T)a;
  T y = (T)b;
  return T(1, x.y * y.y, x.z, y.w);
}

inline float4 lit(float diffuse, float specular, float power) {
  return float4(1, max(diffuse, 0), select(or(diffuse < 0, specular < 0), 0, pow(specular, power)), 1);
}

inline float dot2add(half2 a, half2 b, float sum) { return dot((float2)a, (float2)b) + sum; }

template <class L, int R, int C> matrix<L, C, R> transpose(matrix<L, R, C> m) { return __builtin_hlsl_transpose(m); }

template <class L, int N, class T = __hlsl::Reals<matrix<L, N, N> > > __hlsl::Lane<T> determinant(matrix<L, N, N> m) {
  return __hlsl::volume((T)m);
}

template <class A, class B, class T = __hlsl::Numbers<__hlsl::CommonPair<A, B> > >
__hlsl::If<__hlsl::ShapeOf<A>::count == 1 || __hlsl::ShapeOf<B>::count == 1, T> mul(A a, B b) {
  return (T)(__hlsl::flat<T>(a) * __hlsl::flat<T>(b));
}

// Where the inner sizes differ, the larger is cut.
template <class A, int M, class B, int N>
__hlsl::If<M != 1 && N != 1, __hlsl::Product<A, B> > mul(vector<A, M> a, vector<B, N> b) {
  return dot(a, b);
}

template <class A, int R, int M, class B, int N, class L = __hlsl::Product<A, B>, int K = __hlsl::least(M, N)>
__hlsl::If<R * M != 1 && N != 1, vector<L, R> > mul(matrix<A, R, M> a, vector<B, N> b) {
  return __builtin_hlsl_mul((matrix<L, R, K>)a, (vector<L, K>)b);
}

template <class A, int M, class B, int N, int C, class L = __hlsl::Product<A, B>, int K = __hlsl::least(M, N)>
__hlsl::If<M != 1 && N * C != 1, vector<L, C> > mul(vector<A, M> a, matrix<B, N, C> b) {
  return __builtin_hlsl_mul((vector<L, K>)a, (matrix<L, K, C>)b);
}

template <class A, int R, int M, class B, int N, int C, class L = __hlsl::Product<A, B>, int K = __hlsl::least(M, N)>
__hlsl::If<R * M != 1 && N * C != 1, matrix<L, R, C> > mul(matrix<A, R, M> a, matrix<B, N, C> b) {
  return __builtin_hlsl_mul((matrix<L, R, K>)a, (matrix<L, K, C>)b);
}

} // namespace hlsl
