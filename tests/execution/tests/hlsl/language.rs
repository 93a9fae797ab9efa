//! Operators, conversions and statements, where HLSL differs from C++.

use crate::support::{Checks, assert_refused};

#[test]
fn operators() {
    Checks::new("")
        .statement("float3 v = float3(-3.5, 0, 2) + Z; int2 i = int2(-7, 33) + Z; vector whole = v.xyzz;")
        .expect("(float3)(v > 0)", [0, 0, 1])
        .expect("(v >= 0) * 2.5", [0.0, 2.5, 2.5])
        .expect("(int3)!v", [0, 1, 0])
        .expect("(v < 0) + (v < 1)", [2, 1, 0])
        .expect("float3(v.x < 0, v.yz != 0)", [1, 0, 1])
        .expect("select(v > 0, v, -v)", [3.5, 0.0, 2.0])
        .expect("(int3)v ? v + 4.5 : 5", [1.0, 5.0, 6.5])
        .expect("(v < 0 | v > 1) ? v : 9", [-3.5, 9.0, 2.0])
        .expect("(int3)((double3)v > 0)", [0, 0, 1])
        .expect("v % 2", [-1.5, 0.0, 0.0])
        .expect("int4(i % 4, i / 4)", [-3, 1, -1, 8])
        .expect("int2(1 << i.y, i.x >> 1)", [2, -4])
        .expect("i * 0.5", [-3.5, 16.5])
        .expect("1.xx + 0.5.xx + whole.zw", [3.5, 3.5])
        .compute();
}

#[test]
fn operators_that_clang_gets_wrong_are_refused() {
    for (statement, message) in [
        ("c = c ? c : 1;", "only the first lane"),
        ("if (c > 0) c = 1;", "only the first lane"),
        ("c = !c + !c.wzyx;", "in one bit"),
        ("c = -isnan(c);", "in one bit"),
    ] {
        let source = format!("float4 main(float4 c : C) : SV_Target {{\n{statement}\nreturn c; }}");
        assert_refused("a.frag", &source, &["a.frag:2: error", message]);
    }
}

#[test]
fn statements() {
    let globals = "struct S { float2x2 m; int i; uint low : 4; uint high : 28; };
        int count() { static int calls = 10; return ++calls; }
        void swap(inout float a, inout float b) { float old = a; a = b; b = old; }";
    Checks::new(globals)
        .statement("S s = (S)3; s.low += 15; float3 v = float3(1, 2, 3) + Z; swap(v.x, v.z); int sum = 0;")
        .expect("float4(s.m[1][0], s.i, s.low, s.high)", [3, 3, 2, 3])
        .expect("v", [3, 2, 1])
        .statement("[loop] [fastopt] for (int i = 0; i < v.x; i++) sum += count(); [unroll] while (sum < 38) sum++;")
        .statement("[forcecase] switch (Z) { case 0: [flatten] if (v.y > 1) sum *= 2; break; default: sum = 0; }")
        .expect("sum", [76])
        .compute();
}

#[test]
fn infinities_and_nans_survive_the_optimiser() {
    Checks::new("float far() { return asfloat(0x7f800000); }")
        .statement("float3 x = asfloat(uint3(0x7fc00000, 0xff800000, 0) + Z);")
        .expect("isnan(x)", [1, 0, 0])
        .expect("isinf(x)", [0, 1, 0])
        .expect("isfinite(x)", [0, 0, 1])
        .expect("bool3(isnan(x.x), isinf(far()), isfinite(float2x2(x, 1))[1][1])", [1, 1, 1])
        .expect("min(far(), 3 + Z)", [3])
        .expect("far()", [f64::INFINITY])
        .compute();
}

#[test]
fn precise_keeps_the_order_of_operations() {
    Checks::new("")
        .statement("float big = 1e9 + Z, one = 1 + Z; precise float lost = (one + big) - big;")
        .expect("lost", [0])
        .compute();
}

#[test]
fn a_program_may_overload_an_intrinsic() {
    Checks::new(
        "struct Pair { float a, b; }; float length(Pair p) { return p.a + p.b; } float rcp(int x) { return 9; }",
    )
    .statement("Pair p = { 1, 2 };")
    .expect("float3(length(p), rcp(Z), rcp(2.0 + Z))", [3.0, 9.0, 0.5])
    .compute();
}

#[test]
fn what_clang_would_ignore_stops_the_build() {
    let main = "float4 main() : SV_Target { return 0; }";
    let refused = |globals: &str, parts| assert_refused("a.frag", &format!("\n{globals}\n{main}"), parts);
    refused("[[vk::counter_binding(1)]] RWStructuredBuffer<int> b;", &["a.frag:2:", "vk::counter_binding"]);
    refused("RasterizerOrderedStructuredBuffer<int> b;", &["a.frag:2:", "would not order"]);
    refused("[[vk::image_format(\"rgba8\")]] RWBuffer<float4> b;", &["a.frag:2:", "only on a `RWTexture`"]);
    refused("[[vk::image_format(\"rgb\")]] RWTexture2D<float4> t;", &["a.frag:2:", "`rgb` is no image format"]);
}
