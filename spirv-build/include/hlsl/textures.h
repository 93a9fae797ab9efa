// Textures and samplers, of which clang has only a few kinds. The built-in front end puts these in their place.
//
// A handle is an inline SPIR-V type whose opcode spells the image's type, and `__llvm_a_b` stands for the intrinsic
// `llvm.a.b`. The front end turns both into the real thing once clang has optimised the IR.

#define _INTRINSIC(effects, name) \
  template <class Result, class... Operands> __attribute__((effects)) Result __llvm_spv_resource_##name(Operands...);
_INTRINSIC(const, handlefrombinding)
_INTRINSIC(const, handlefromimplicitbinding)
_INTRINSIC(const, getpointer)
_INTRINSIC(const, getdimensions_xyz)
_INTRINSIC(const, getdimensions_levels_xyz)
_INTRINSIC(const, getdimensions_ms_xyz)
_INTRINSIC(pure, load_level)
_INTRINSIC(pure, load_ms)
_INTRINSIC(pure, load_typedbuffer)
_INTRINSIC(pure, sample)
_INTRINSIC(pure, sample_clamp)
_INTRINSIC(pure, samplebias)
_INTRINSIC(pure, samplebias_clamp)
_INTRINSIC(pure, samplelevel)
_INTRINSIC(pure, samplegrad)
_INTRINSIC(pure, samplegrad_clamp)
_INTRINSIC(pure, samplecmp)
_INTRINSIC(pure, samplecmp_clamp)
_INTRINSIC(pure, samplecmplevelzero)
_INTRINSIC(pure, gather)
_INTRINSIC(pure, gather_cmp)
_INTRINSIC(pure, calculate_lod)
_INTRINSIC(pure, calculate_lod_unclamped)

// SPIR-V's own instructions, where LLVM has no intrinsic. The last operand of a sparse one gets the status.
#define _INSTRUCTION(name) template <class Result, class... Operands> Result __spirv_##name(Operands...);
_INSTRUCTION(ImageSampleDrefExplicitLod)
_INSTRUCTION(ImageSparseFetch)
_INSTRUCTION(ImageSparseSampleImplicitLod)
_INSTRUCTION(ImageSparseSampleExplicitLod)
_INSTRUCTION(ImageSparseTexelsResident)

namespace hlsl {

inline bool CheckAccessFullyMapped(uint status) { return __spirv_ImageSparseTexelsResident<bool>(status); }

} // namespace hlsl

namespace __hlsl {

// SPIR-V's numbers.
enum { line = 0, plane = 1, space = 2, cube = 3, subpass = 6 };
enum Mask { with_bias = 1, with_level = 2, with_gradients = 4, with_offset = 8, with_sample = 64, with_lowest = 128 };
enum { for_sampling = 1, for_storage = 2 };
enum { sampler_type = 26 };
enum { unknown_format = 0, inferred_format = -1 };

// In decimal digits: 1, sampled, dimension, arrayed, multisampled, signed, and two for the format.
template <class T, int sampled, int dimension, bool arrayed, bool multisampled, int format = unknown_format>
using ImageHandle = __hlsl_spirv_type<10000000 + sampled * 1000000 + dimension * 100000 + arrayed * 10000 +
                                          multisampled * 1000 +
                                          (__is_integral(Lane<T>) && __is_signed(Lane<T>)) * 100 + format,
                                      0, 0, Lane<T> >;

constexpr int by_channels(int channels, int one, int two, int four) {
  return channels == 1 ? one : channels == 2 ? two : channels == 4 ? four : unknown_format;
}

// The format whose texels are exactly `T`, as DXC infers it.
template <class T, class L = Lane<T>, int channels = ShapeOf<T>::count> constexpr int format_of() {
  return __is_floating_point(L) ? (sizeof(L) == 2 ? by_channels(channels, 9, 7, 2) : by_channels(channels, 3, 6, 1))
         : sizeof(L) == 8       ? by_channels(channels, __is_signed(L) ? 41 : 40, unknown_format, unknown_format)
         : __is_signed(L)       ? (sizeof(L) == 2 ? by_channels(channels, 28, 26, 22) : by_channels(channels, 24, 25, 21))
                                : (sizeof(L) == 2 ? by_channels(channels, 38, 36, 31) : by_channels(channels, 33, 35, 30));
}

// clang takes a struct for a resource if it starts with such a `__handle`, and calls these functions to bind it.
#define _RESOURCE(Self, resource_kind, place) \
  __hlsl_resource_t [[hlsl::resource_class(resource_kind)]] [[hlsl::contained_type(float)]] __handle; \
  static Self __createFromBinding(uint binding, uint set, int count, uint index, decltype(__builtin_FILE()) name) { \
    Self self; \
    self.place = __llvm_spv_resource_handlefrombinding<Handle>(set, binding, count, index, name); \
    return self; \
  } \
  static Self __createFromImplicitBinding(uint order, uint set, int count, uint index, decltype(__builtin_FILE()) name) { \
    Self self; \
    self.place = __llvm_spv_resource_handlefromimplicitbinding<Handle>(order, set, count, index, name); \
    return self; \
  }

#define _SAMPLER(Self) \
  struct Self { \
    using Handle = __hlsl_spirv_type<sampler_type, 0, 0>; \
    _RESOURCE(Self, Sampler, handle) \
    Handle handle; \
  };
_SAMPLER(SamplerState)
_SAMPLER(SamplerComparisonState)

// `GetDimensions` with `extents` results. They may be of any type.
#define _DIMENSIONS(extents, sizes) \
  template <class X> Only<extents == 1, X> GetDimensions(out X x) const { x = (X)sizes.x; } \
  template <class X, class Y> Only<extents == 2, X> GetDimensions(out X x, out Y y) const { \
    uint4 size = sizes; \
    x = (X)size.x; \
    y = (Y)size.y; \
  } \
  template <class X, class Y, class Z> Only<extents == 3, X> GetDimensions(out X x, out Y y, out Z z) const { \
    uint4 size = sizes; \
    x = (X)size.x; \
    y = (Y)size.y; \
    z = (Z)size.z; \
  }

// The same of one level, with the count of levels after them.
#define _LEVEL_DIMENSIONS(extents, image) \
  _DIMENSIONS(extents, __llvm_spv_resource_getdimensions_levels_xyz<uint4>(image, 0)) \
  template <class X, class N> Only<extents == 1, X> GetDimensions(uint level, out X x, out N levels) const { \
    uint4 size = __llvm_spv_resource_getdimensions_levels_xyz<uint4>(image, level); \
    x = (X)size.x; \
    levels = (N)size.w; \
  } \
  template <class X, class Y, class N> \
  Only<extents == 2, X> GetDimensions(uint level, out X x, out Y y, out N levels) const { \
    uint4 size = __llvm_spv_resource_getdimensions_levels_xyz<uint4>(image, level); \
    x = (X)size.x; \
    y = (Y)size.y; \
    levels = (N)size.w; \
  } \
  template <class X, class Y, class Z, class N> \
  Only<extents == 3, X> GetDimensions(uint level, out X x, out Y y, out Z z, out N levels) const { \
    uint4 size = __llvm_spv_resource_getdimensions_levels_xyz<uint4>(image, level); \
    x = (X)size.x; \
    y = (Y)size.y; \
    z = (Z)size.z; \
    levels = (N)size.w; \
  }

// `void` if the condition holds. It is tested only once a call has given `T`.
template <bool condition, class T> using Only = If<condition && __is_same(T, T)>;

#define _GATHER(name, component, image, offset, ...) \
  vector<Lane<T>, 4> name(SamplerState s, Location at __VA_ARGS__) const { \
    return __llvm_spv_resource_gather<vector<Lane<T>, 4> >(image, s.handle, at, component, offset); \
  }
#define _GATHER_CMP(name, image, offset, ...) \
  float4 name(SamplerComparisonState s, Location at, float reference __VA_ARGS__) const { \
    return __llvm_spv_resource_gather_cmp<float4>(image, s.handle, at, reference, offset); \
  }

// The methods that may end in an offset. The last arguments declare it, or are empty.
#define _SAMPLING(image, offset, ...) \
  T Sample(SamplerState s, Location at __VA_ARGS__) const { \
    return __llvm_spv_resource_sample<T>(image, s.handle, at, offset); \
  } \
  T SampleBias(SamplerState s, Location at, float bias __VA_ARGS__) const { \
    return __llvm_spv_resource_samplebias<T>(image, s.handle, at, bias, offset); \
  } \
  T SampleLevel(SamplerState s, Location at, float level __VA_ARGS__) const { \
    return __llvm_spv_resource_samplelevel<T>(image, s.handle, at, level, offset); \
  } \
  T SampleGrad(SamplerState s, Location at, Direction dx, Direction dy __VA_ARGS__) const { \
    return __llvm_spv_resource_samplegrad<T>(image, s.handle, at, dx, dy, offset); \
  } \
  float SampleCmp(SamplerComparisonState s, Location at, float reference __VA_ARGS__) const { \
    return __llvm_spv_resource_samplecmp<float>(image, s.handle, at, reference, offset); \
  } \
  float SampleCmpLevelZero(SamplerComparisonState s, Location at, float reference __VA_ARGS__) const { \
    return __llvm_spv_resource_samplecmplevelzero<float>(image, s.handle, at, reference, offset); \
  } \
  _GATHER(Gather, 0, image, offset, __VA_ARGS__) \
  _GATHER(GatherRed, 0, image, offset, __VA_ARGS__) \
  _GATHER(GatherGreen, 1, image, offset, __VA_ARGS__) \
  _GATHER(GatherBlue, 2, image, offset, __VA_ARGS__) \
  _GATHER(GatherAlpha, 3, image, offset, __VA_ARGS__) \
  _GATHER_CMP(GatherCmp, image, offset, __VA_ARGS__) \
  _GATHER_CMP(GatherCmpRed, image, offset, __VA_ARGS__)

// Those that take the lowest level after that.
#define _CLAMPED_SAMPLING(image, offset, ...) \
  T Sample(SamplerState s, Location at __VA_ARGS__, float lowest) const { \
    return __llvm_spv_resource_sample_clamp<T>(image, s.handle, at, offset, lowest); \
  } \
  T SampleBias(SamplerState s, Location at, float bias __VA_ARGS__, float lowest) const { \
    return __llvm_spv_resource_samplebias_clamp<T>(image, s.handle, at, bias, offset, lowest); \
  } \
  T SampleGrad(SamplerState s, Location at, Direction dx, Direction dy __VA_ARGS__, float lowest) const { \
    return __llvm_spv_resource_samplegrad_clamp<T>(image, s.handle, at, dx, dy, offset, lowest); \
  } \
  float SampleCmp(SamplerComparisonState s, Location at, float reference __VA_ARGS__, float lowest) const { \
    return __llvm_spv_resource_samplecmp_clamp<float>(image, s.handle, at, reference, offset, lowest); \
  }

// Those that end in the status of a sparse texture.
#define _SPARSE(instruction, image, ...) \
  __spirv_ImageSparse##instruction<T>(image, __VA_ARGS__, __builtin_addressof(status))
#define _SPARSE_SAMPLING(image) \
  T Sample(SamplerState s, Location at, Offset offset, float lowest, out uint status) const { \
    return _SPARSE(SampleImplicitLod, image, s.handle, at, with_offset | with_lowest, offset, lowest); \
  } \
  T SampleBias(SamplerState s, Location at, float bias, Offset offset, float lowest, out uint status) const { \
    return _SPARSE(SampleImplicitLod, image, s.handle, at, with_bias | with_offset | with_lowest, bias, offset, lowest); \
  } \
  T SampleLevel(SamplerState s, Location at, float level, Offset offset, out uint status) const { \
    return _SPARSE(SampleExplicitLod, image, s.handle, at, with_level | with_offset, level, offset); \
  } \
  T SampleGrad(SamplerState s, Location at, Direction dx, Direction dy, Offset offset, float lowest, \
               out uint status) const { \
    const int mask = with_gradients | with_offset | with_lowest; \
    return _SPARSE(SampleExplicitLod, image, s.handle, at, mask, dx, dy, offset, lowest); \
  }

#define _LEVEL_OF_DETAIL(image) \
  template <class Sampler> float CalculateLevelOfDetail(Sampler s, Direction at) const { \
    return __llvm_spv_resource_calculate_lod<float>(image, s.handle, at); \
  } \
  template <class Sampler> float CalculateLevelOfDetailUnclamped(Sampler s, Direction at) const { \
    return __llvm_spv_resource_calculate_lod_unclamped<float>(image, s.handle, at); \
  }

// What `mips[level]` and `sample[index]` yield.
template <class T, class Handle, int extents, bool multisampled> struct Slice {
  using Texel = Vector<int, extents>;
  Handle handle;
  uint index;
  T operator[](Texel at) const {
    return multisampled ? __llvm_spv_resource_load_ms<T>(handle, at, index, 0)
                        : __llvm_spv_resource_load_level<T>(handle, at, index, 0);
  }
};

template <class T, class Handle, int extents, bool multisampled> struct Slices {
  Handle handle;
  Slice<T, Handle, extents, multisampled> operator[](uint index) const {
    Slice<T, Handle, extents, multisampled> slice;
    slice.handle = handle;
    slice.index = index;
    return slice;
  }
};

template <class T, int dimension, bool arrayed> struct Texture {
  static const int axes = dimension + 1;
  static const int extents = axes + arrayed;
  using Handle = ImageHandle<T, for_sampling, dimension, arrayed, false>;
  using Location = Vector<float, extents>;
  using Direction = Vector<float, axes>;
  using Offset = Vector<int, axes>;
  using Texel = Vector<int, extents>;

  _RESOURCE(Texture, SRV, mips.handle)
  Slices<T, Handle, extents, false> mips;

  _SAMPLING(mips.handle, (Offset)0, )
  _SAMPLING(mips.handle, offset, , Offset offset)
  _CLAMPED_SAMPLING(mips.handle, offset, , Offset offset)
  _SPARSE_SAMPLING(mips.handle)
  _LEVEL_OF_DETAIL(mips.handle)
  _LEVEL_DIMENSIONS(extents, mips.handle)

  T operator[](Texel at) const { return mips[0][at]; }
  T Load(vector<int, extents + 1> at, Offset offset = 0) const {
    return __llvm_spv_resource_load_level<T>(mips.handle, (Texel)at, at[extents], offset);
  }
  T Load(vector<int, extents + 1> at, Offset offset, out uint status) const {
    return _SPARSE(Fetch, mips.handle, (Texel)at, with_level | with_offset, at[extents], offset);
  }
  float SampleCmpLevel(SamplerComparisonState s, Location at, float reference, float level, Offset offset = 0) const {
    const int mask = with_level | with_offset;
    return __spirv_ImageSampleDrefExplicitLod<float>(mips.handle, s.handle, at, reference, mask, level, offset);
  }
};

template <class T, bool arrayed> struct CubeTexture {
  static const int extents = 2 + arrayed;
  using Handle = ImageHandle<T, for_sampling, cube, arrayed, false>;
  using Location = vector<float, 3 + arrayed>;
  using Direction = float3;

  _RESOURCE(CubeTexture, SRV, handle)
  Handle handle;

  _SAMPLING(handle, 0, )
  _CLAMPED_SAMPLING(handle, 0, )
  _LEVEL_OF_DETAIL(handle)
  _LEVEL_DIMENSIONS(extents, handle)

  float SampleCmpLevel(SamplerComparisonState s, Location at, float reference, float level) const {
    return __spirv_ImageSampleDrefExplicitLod<float>(handle, s.handle, at, reference, with_level, level);
  }
};

template <class T, bool arrayed> struct MultisampledTexture {
  static const int extents = 2 + arrayed;
  using Handle = ImageHandle<T, for_sampling, plane, arrayed, true>;
  using Texel = vector<int, extents>;

  _RESOURCE(MultisampledTexture, SRV, sample.handle)
  Slices<T, Handle, extents, true> sample;

  T operator[](Texel at) const { return sample[0][at]; }
  T Load(Texel at, int index, int2 offset = 0) const {
    return __llvm_spv_resource_load_ms<T>(sample.handle, at, index, offset);
  }
  T Load(Texel at, int index, int2 offset, out uint status) const {
    return _SPARSE(Fetch, sample.handle, at, with_offset | with_sample, offset, index);
  }

  template <class X, class Y, class N> Only<!arrayed, X> GetDimensions(out X x, out Y y, out N samples) const {
    uint4 size = __llvm_spv_resource_getdimensions_ms_xyz<uint4>(sample.handle);
    x = (X)size.x;
    y = (Y)size.y;
    samples = (N)size.w;
  }
  template <class X, class Y, class Z, class N>
  Only<arrayed, X> GetDimensions(out X x, out Y y, out Z layers, out N samples) const {
    uint4 size = __llvm_spv_resource_getdimensions_ms_xyz<uint4>(sample.handle);
    x = (X)size.x;
    y = (Y)size.y;
    layers = (Z)size.z;
    samples = (N)size.w;
  }
};

template <class T, int dimension, bool arrayed, int format> struct StorageTexture {
  static const int extents = dimension + 1 + arrayed;
  using Handle = ImageHandle<T, for_storage, dimension, arrayed, false, format>;
  using Texel = Vector<int, extents>;

  _RESOURCE(StorageTexture, UAV, handle)
  Handle handle;

  InDevice<T> operator[](Texel at) const { return __llvm_spv_resource_getpointer<InDevice<T> >(handle, at); }
  T Load(Texel at) const { return __llvm_spv_resource_load_typedbuffer<T>(handle, at); }
  _DIMENSIONS(extents, __llvm_spv_resource_getdimensions_xyz<uint4>(handle))
};

template <class T, bool multisampled> struct Attachment {
  using Handle = ImageHandle<T, for_storage, subpass, false, multisampled>;

  _RESOURCE(Attachment, SRV, handle)
  Handle handle;

  template <class U = T> If<!multisampled && __is_same(U, U), U> SubpassLoad() const {
    return __llvm_spv_resource_load_typedbuffer<T>(handle, (int2)0);
  }
  template <class U = T> If<multisampled && __is_same(U, U), U> SubpassLoad(int sample) const {
    return __llvm_spv_resource_load_ms<T>(handle, (int2)0, sample, 0);
  }
};

template <class T = float4> using SubpassInput = Attachment<T, false>;
template <class T = float4> using SubpassInputMS = Attachment<T, true>;
template <class T = float4> using Texture1D = Texture<T, line, false>;
template <class T = float4> using Texture1DArray = Texture<T, line, true>;
template <class T = float4> using Texture2D = Texture<T, plane, false>;
template <class T = float4> using Texture2DArray = Texture<T, plane, true>;
template <class T = float4> using Texture3D = Texture<T, space, false>;
template <class T = float4> using TextureCube = CubeTexture<T, false>;
template <class T = float4> using TextureCubeArray = CubeTexture<T, true>;
template <class T = float4, int samples = 0> using Texture2DMS = MultisampledTexture<T, false>;
template <class T = float4, int samples = 0> using Texture2DMSArray = MultisampledTexture<T, true>;

// `[[vk::image_format]]` chooses the format.
template <int format = inferred_format> struct Formatted {
  template <class T, int dimension, bool arrayed>
  using Storage = StorageTexture<T, dimension, arrayed, format == inferred_format ? format_of<T>() : format>;

  template <class T = float4> using RWTexture1D = Storage<T, line, false>;
  template <class T = float4> using RWTexture1DArray = Storage<T, line, true>;
  template <class T = float4> using RWTexture2D = Storage<T, plane, false>;
  template <class T = float4> using RWTexture2DArray = Storage<T, plane, true>;
  template <class T = float4> using RWTexture3D = Storage<T, space, false>;
};

} // namespace __hlsl
