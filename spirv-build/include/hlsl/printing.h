// `printf`, whose text appears in the validation layer's log.

template <class... Values> void __spirv_DebugPrintf(decltype(__builtin_FILE()) format, Values...);

namespace hlsl {

template <class... Values> void printf(decltype(__builtin_FILE()) format, Values... values) {
  static_assert(((__hlsl::ShapeOf<Values>::rows == 0) && ...), "printf takes scalars and vectors");
  __spirv_DebugPrintf(format, (__hlsl::Numbers<Values>)values...);
}

} // namespace hlsl
