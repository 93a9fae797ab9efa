//! Operators, conversions and statements, where HLSL differs from C++.

use execution_tests::vulkan::Resource;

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
fn operators_on_constants() {
    let globals = "static const float2 A = { 1, 3 }, B = { 2, 2 }; static const int2 LESS = A < B;
        enum Count { ONE = 1, TWO }; typedef const uint2 Fixed; static Fixed U = uint2(0, 5);
        namespace space { static const int2 I = int2(4, 0); }
        template <int N> float2 below() { return A < N; }
        struct Pair { int a; bool operator<(Pair other) { return a < other.a; } }; static const Pair P = { 1 };
        static const int LENGTH = ONE < TWO ? TWO : 7; static float sized[LENGTH > ONE ? LENGTH : 9];
        int2 both(int2 a, int2 b) { return a + 2 * b; }";
    Checks::new(globals)
        .statement("float2 x = Z; const vector<int, 2> local = int2(1, 0); Pair p = { Z };")
        .expect("(float2)(A < B)", [1, 0])
        .expect("LESS", [1, 0])
        .expect("(int2)(2 <= A)", [0, 1])
        .expect("(int2)(A - 1 != -B + 2 * TWO)", [1, 0])
        .expect("(int2)(A < B == B < A)", [0, 0])
        .expect("(int2)(1.xx == int2(1, 2))", [1, 0])
        .expect("(int2)((float2)1 >= vector<float, 2>(1, 2))", [1, 0])
        .expect("(int2)(U > ONE)", [0, 1])
        .expect("below<2>()", [1, 0])
        .expect("both(x < B, A > B)", [1, 3])
        .expect("(int2)((true ? A : x) < B)", [1, 0])
        .expect("(int2)((x = A) < B)", [1, 0])
        .expect("A < B ? A : B", [1, 2])
        .expect("local ? A : B", [1, 2])
        .expect("space::I ? 5 : local ? 6 : 7", [5, 7])
        .expect("(A < B) + (A < 4)", [2, 1])
        .expect("int2(p < P, sizeof(sized))", [1, 8])
        .statement("switch (Z) { case ONE > TWO: if (p < P) A < B ? x = 8 : x = 8; }")
        .expect("x", [8, 8])
        .compute();
}

#[test]
fn arithmetic_widens_booleans() {
    let globals = "typedef bool Flag; struct S { Flag a, b; }; bool yes() { return Z == 0; }
        template <class T> int twice(T x) { return x + x; }
        static float sized[(2 > 1) + true];";
    Checks::new(globals)
        .statement(
            "float x = -2 + Z; float3 v = float3(0, 1, 2) + Z; S s = { 1, 1 }; bool first = yes(), second = first;",
        )
        .expect("(x > 0) - (x < 0)", [-1])
        .expect("(x < 0) + (x < 1) + (x < 2) * 3 + !Z", [6])
        .expect("s.a + s.b", [2])
        .expect("int4(-second, (int)-first, 2 * -yes(), ~first)", [-1, -1, -2, -2])
        .expect("int4(first << 4, yes() + any(v), twice(first), sizeof(sized))", [16, 2, 2, 8])
        .expect("max(first + second, s.a)", [2])
        .expect("!v + !v.zyx + !v", [2, 0, 1])
        .expect("-isfinite(v)", [-1; 3])
        .expect("-!int2(0, 1)", [-1, 0])
        .statement("first += second; s.a -= s.b; s.b &= first;")
        .expect("bool3(first, s.a, s.b)", [1, 0, 1])
        .compute();
}

#[test]
fn operands_of_different_types_meet_in_the_wider() {
    let globals = "static const int WRAPPED = 1 << 33; static const int2 BOTH = 1 << int2(33, 2);
        struct Pair { int2 a; Pair operator+(Pair other) { Pair sum = { a + other.a }; return sum; } };
        template <class T> T sum(T a, T b) { return a + b; }";
    Checks::new(globals)
        .statement("int i = -8 + Z; int2x2 m = int2x2(1, 2, 3, 4) + Z; float1 one = 2 + Z; Pair p = { 1, 2 };")
        .expect("int3(WRAPPED, BOTH)", [2, 2, 4])
        .expect("i >> uint2(1, 2)", [-4, -2])
        .expect("m * 0.5", [0.5, 1.0, 1.5, 2.0])
        .expect("1.5 - m", [0.5, -0.5, -1.5, -2.5])
        .expect("one * float3(1, 2, 3)", [2, 4, 6])
        .expect("(int2)(float2(1, 3) < one)", [1, 0])
        .expect("Z ? int3(1, 2, 3) : one", [2; 3])
        .expect("sum(p, p).a", [2, 4])
        .compute();
}

/// Any operator in a template may get odd types, so each becomes a call.
#[test]
fn operators_in_templates_keep_their_precedence() {
    let expressions = [
        ("a | b & c ^ 12", 15),
        ("a ^ b | c & b == b", 5),
        ("a - b - c / b * a % 4", 1),
        ("a << b - 1 >> 1 < c == a > b", 0),
        ("1 << v.x < 3 && v.y > b - a", 1),
        ("(T)-a * -b + (a) - c", 15),
        ("a++ - --b + +c", 13),
        ("a < b ? c : a += b > c ? 1 : b -= 1", 8),
    ];
    let function = |(index, (expression, _))| {
        format!("template <class T> int f{index}(T a, T b, T c, vector<T, 2> v) {{ return {expression}; }}\n")
    };
    let mut checks = Checks::new(&expressions.into_iter().enumerate().map(function).collect::<String>());
    for (index, (_, expected)) in expressions.into_iter().enumerate() {
        checks.expect(&format!("f{index}(6 + Z, 3, 9, int2(1, 0))"), [expected]);
    }
    checks.compute();
}

#[test]
fn a_compound_assignment_converts_only_its_result() {
    let buffer = Resource::storage(&[6_i32; 4]);
    let globals = "[[vk::binding(0)]] RWStructuredBuffer<int2> Sizes; groupshared uint3 cells[2];
        struct S { vector<int, 2> size; };";
    Checks::new(globals)
        .bind(0, &buffer)
        .statement("int2 a = 3 + Z, b = a; S s = { a }; int next = Z; int2x2 m = 5; cells[1] = 8;")
        .statement("a *= 0.5; s.size.yx += next ? 9 : b -= float2(3.5, 1); m *= 1.5; cells[1].xz /= 2.5;")
        .statement("for (int i = 0; i < 1; b <<= ++i) Sizes[next++] *= float2(0.5, 1.5);")
        .expect("int4(a, b)", [1, 1, 0, 4])
        .expect("s.size", [5, 3])
        .expect("m", [7; 4])
        .expect("cells[1]", [3, 8, 3])
        .expect("int3(Sizes[0], next)", [3, 9, 1])
        .compute();
}

#[test]
fn casts_in_templates() {
    let globals = "template <class T> T cast(int x) { return (T)x; }
        template <typename T> T call(int x) { return T(x); }
        template <class T> T alias(int x) { using Same = T; return static_cast<Same>(x) + (decltype(call<T>(x)))x; }
        struct Holder { typedef float2x2 Type; float f; };
        template <class H> typename H::Type member(int x) { return (typename H::Type)x; }
        template <class T, int N> struct Sized { T lanes[(T)N]; };
        float shadow(float T) { return (T) - 1; }";
    Checks::new(globals)
        .statement("Sized<int, 2> sized = { 1, 2 }; int counter = 3 + Z;")
        .expect("cast<float2x2>(3 + Z)", [3; 4])
        .expect("call<float2x2>(3 + Z)", [3; 4])
        .expect("alias<float2x2>(3 + Z)", [6; 4])
        .expect("member<Holder>(3 + Z)", [3; 4])
        .expect("(float2x2)cast<int>(3 + Z)", [3; 4])
        .expect("(const float2x2)counter++", [3; 4])
        .expect("(Holder::Type const)counter + Holder::Type(counter)", [8; 4])
        .expect("float4(cast<float2>(3), cast<Holder>(4).f, shadow(sized.lanes[1]))", [3, 3, 4, 1])
        .compute();
}

#[test]
fn operators_that_clang_gets_wrong_are_refused() {
    for (statement, message) in [
        ("c = c ? c : 1;", "only the first lane"),
        ("c = (float4x4)c.x * c;", "`mul` is their product"),
        ("if (c > 0) c = 1;", "only the first lane"),
        ("c = __builtin_hlsl_any(c) + __builtin_hlsl_all(c);", "in one bit"),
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
fn integers_wrap_in_32_bits() {
    Checks::new("")
        .statement("uint five = 5 + Z; int most = 0x7fffffff + Z;")
        .expect("five * 2654435761 >> 16", [5_u32.wrapping_mul(2_654_435_761) >> 16])
        .expect("five - 3000000000 >> 16", [5_u32.wrapping_sub(3_000_000_000) >> 16])
        .expect("(float)-2147483648", [i32::MIN])
        .expect("most + 1 < most", [1])
        .compute();
}

#[test]
fn a_row_has_named_lanes() {
    Checks::new("struct Point { float x; }; struct Rig { matrix bones[2]; };")
        .statement("float3x2 m = float3x2(1, 2, 3, 4, 5, 6) + Z; Point points[1] = { 7 }; Rig rig = (Rig)8;")
        .statement("m[1].x += m[Z].g;")
        .expect("float4(m[1].x, (transpose(m))[1].z, points[0].x, (rig.bones[1][3]).w)", [5, 6, 7, 8])
        .compute();
}

#[test]
fn booleans_can_be_outputs() {
    Checks::new("void test(out bool hit, inout bool3 flags) { hit = Z == 0; flags = !flags; }")
        .statement("bool hit; bool3 flags = int3(1, 0, 1) + Z; test(hit, flags);")
        .expect("bool4(hit, flags)", [1, 0, 1, 0])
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
