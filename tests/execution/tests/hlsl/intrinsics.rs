//! The intrinsics that take their arguments as wholes, or have several results.

use crate::support::Checks;

#[test]
fn vectors() {
    Checks::new("")
        .statement("float3 a = float3(1, -2, 2) + Z, b = float3(3, 0, 4) + Z, up = float3(0, 1, 0) + Z;")
        .expect("dot(a, b)", [11])
        .expect("dot(a, 2)", [2])
        .expect("dot(a.x, b.z)", [4])
        .expect("dot(a.xy, b)", [3])
        .expect("dot((int3)a, (int3)b)", [11])
        .expect("dot((uint2)b.xz, (uint2)b.xz)", [25])
        .expect("dot((double3)a, b)", [11])
        .expect("length(a)", [3])
        .expect("length(a.y)", [2])
        .expect("length((int3)b)", [5])
        .expect("distance(b, 0)", [5])
        .expect("distance(a.y, b.x)", [5])
        .expect("normalize(b)", [0.6, 0.0, 0.8])
        .expect("normalize(a.y)", [-1])
        .expect("cross(a, b)", [-8, 2, 6])
        .expect("reflect(a, up)", [1, 2, 2])
        .expect("reflect(a.y, up.y)", [2])
        .expect("refract(float3(0.6, -0.8, Z), up, 0.5)", [0.3, -0.953_94, 0.0])
        .expect("refract(float3(0.6, -0.8, Z), up, 2)", [0, 0, 0])
        .expect("faceforward(b, a, up)", [3, 0, 4])
        .expect("faceforward(b, -a, up)", [-3, 0, -4])
        .expect("dst(a.xyzz, b.zzxx)", [1, -8, 2, 3])
        .expect("lit(0.5 + Z, 0.5, 2)", [1.0, 0.5, 0.25, 1.0])
        .expect("lit(-0.5 + Z, 0.5, 2)", [1, 0, 0, 1])
        .expect("dot2add((half2)a.xy, (half2)b.xz, 10)", [5])
        .expect("bool4(all(a), all(b), any(up), any(up.x))", [1, 0, 1, 0])
        .expect("bool2(all(float2x2(a, 0)), any(float2x2(0, up)))", [0, 1])
        .expect("a > 0 ? a : b", [1, 0, 2])
        .expect("max(a.xy, b)", [3, 0])
        .compute();
}

#[test]
fn several_results() {
    Checks::new("")
        .statement("float2 x = float2(-2.75, 12) + Z, a, b; int whole; float2x2 m; uint low, high;")
        .expect("modf(x, a)", [-0.75, 0.0])
        .expect("a", [-2, 12])
        .expect("modf(x.x, whole)", [-0.75])
        .expect("whole", [-2])
        .expect("frexp(x, a)", [-0.6875, 0.75])
        .expect("a", [2, 4])
        .expect("frexp(float2x2(x, Z, 0.125), m)", [-0.6875, 0.75, 0.0, 0.5])
        .expect("m", [2, 4, 0, -2])
        .statement("sincos(x, a, b);")
        .expect("float4(a, b)", [-0.381_66, -0.536_57, -0.924_30, 0.843_85])
        .statement("sincos(Z, a.y, a.x);")
        .expect("a", [1, 0])
        .statement("asuint((double)x.x, low, high);")
        .expect("uint2(low, high)", [0, 0xc006_0000_u32])
        .expect("asdouble(low, high)", [-2.75])
        .compute();
}

#[test]
fn packed_bytes() {
    Checks::new("")
        .statement("int4 v = int4(1, -2, 300, -200) + Z; uint word = 0x80ff0201 + Z;")
        .expect("pack_u8(v)", [0x382c_fe01_u32])
        .expect("pack_s8(v)", [0x382c_fe01_u32])
        .expect("pack_clamp_u8(v)", [0x00ff_0001_u32])
        .expect("pack_clamp_s8(v)", [0x807f_fe01_u32])
        .expect("unpack_u8u32(word)", [1, 2, 255, 128])
        .expect("unpack_s8s32(word)", [1, 2, -1, -128])
        .expect("dot4add_u8packed(word, 0x01010101, 4)", [390])
        .expect("dot4add_i8packed(word, 0x01010101, 4)", [-122])
        .expect("AddUint64(uint2(word, 1), uint2(word, 2))", [0x01fe_0402, 4])
        .expect("D3DCOLORtoUBYTE4(float4(1, 0.5, Z, 0.25))", [0, 127, 255, 63])
        .compute();
}
