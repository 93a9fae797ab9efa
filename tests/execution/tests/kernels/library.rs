//! The built-in functions that work on one work-item's values.

use std::process::Command;

use execution_tests::kernel::{Argument, Range, bytes, compile_c, kernel, launch};

/// Puts each call, on scalars and on vectors of a type. `F` is a function's name, and `T` the type.
///
/// The runtime's own build is the reference, so this only counts the results.
#[track_caller]
fn agrees(types: &[&str], operands: [&str; 3], groups: &[(&str, &str)]) {
    let [a, b, c] = operands;
    for ty in types {
        let calls =
            groups.iter().flat_map(|(form, names)| names.split_whitespace().map(|name| form.replace('F', name)));
        let calls: Vec<_> = calls.collect();
        let block = |lanes: &str, pick: &str| {
            let puts: String = calls.iter().map(|call| format!("put(({call}){pick});\n")).collect();
            format!(
                "{{ typedef {ty}{lanes} T; T a = hide(({ty}){a}), b = hide(({ty}){b}), c = hide(({ty}){c}), out; int{lanes} n = hide(3);\n{puts} }}"
            )
        };
        assert_eq!(kernel(&(block("", "") + &block("3", ".z"))).run().rows[0].len(), 2 * calls.len());
    }
}

#[test]
fn maths() {
    agrees(
        &["float", "double"],
        ["0.625", "1.75", "2.5"],
        &[
            (
                "F(a)",
                "acos acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10",
            ),
            ("F(a)", "expm1 floor ilogb lgamma log log2 log10 log1p logb rsqrt sin sinh sinpi sqrt tan tanh tanpi"),
            ("F(c)", "acosh tgamma degrees radians"),
            ("F(-c)", "fabs rint round trunc sign"),
            (
                "F(c, -b)",
                "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow remainder max min step",
            ),
            ("F(a, b, c)", "fma mad clamp smoothstep"),
            ("F(b, c, a)", "mix"),
            ("F(c, b)", "powr"),
            ("F(b, n)", "ldexp pown rootn"),
            ("(F(c, &out), out)", "fract modf sincos"),
            ("(F(c, &n), n)", "frexp lgamma_r"),
            ("(F(c, a, &n), n)", "remquo"),
        ],
    );
}

#[test]
fn fast_maths() {
    let unary = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan";
    let binary = "divide powr";
    agrees(
        &["float"],
        ["0.625", "1.75", "0"],
        &[("half_F(a)", unary), ("native_F(a)", unary), ("half_F(a, b)", binary), ("native_F(a, b)", binary)],
    );
}

#[test]
fn integer_functions_of_each_sign() {
    let groups = [
        ("F(a)", "abs clz ctz popcount"),
        ("F(a, b)", "abs_diff add_sat sub_sat hadd rhadd max min mul_hi rotate"),
        ("F(a, b, c)", "clamp mad_hi mad_sat bitselect select"),
    ];
    agrees(&["char", "ushort", "int", "uint", "long", "ulong"], ["-100", "90", "120"], &groups);
    agrees(&["int", "uint"], ["100", "90", "120"], &[("F(a, b)", "mul24"), ("F(a, b, c)", "mad24")]);
}

#[test]
fn scalars_stand_for_vectors() {
    let outcome = kernel(
        "float2 v = hide((float2)(-2, 8));
        put2(fmax(v, 1.0f)); put2(clamp(v, 0.0f, 4.0f)); put2(mix(v, -v, 0.25f)); put2(step(0.0f, v)); put2(ldexp(v, 2));
        put2(min(hide((int2)(-1, 5)), 2)); put2(max(hide((uint2)(1, 5)), 2u));
        put(upsample(hide((char)-1), (uchar)2)); put(upsample(hide((ushort)1), (ushort)2));",
    );
    assert_eq!(outcome.run().integers(), [1, 8, 0, 4, -1, 4, 0, 1, -8, 32, -1, 2, 2, 5, -254, 65538]);
}

#[test]
fn geometry() {
    let outcome = kernel(
        "float4 a = hide((float4)(2, 3, 6, 0)), b = hide((float4)(0, 0, 4, 0));
        put(dot(a, b)); put(dot(a.x, a.y)); put(length(a)); put(distance(a.xy, (float2)(5, 7))); put4(cross(a, b));
        put(normalize(b).z); put(round(fast_length(b))); put(round(fast_distance(a.x, 5.0f))); put(round(fast_normalize(b).z));",
    );
    assert_eq!(outcome.run().integers(), [24, 6, 7, 5, 12, -8, 0, 0, 1, 4, 3, 1]);
}

#[test]
fn conversions_saturate_and_round() {
    let outcome = kernel(
        "float4 x = hide((float4)(-1.5f, 2.5f, 2.75f, -0.25f));
        put4(convert_int4(x)); put4(convert_int4_rte(x)); put4(convert_int4_rtp(x)); put4(convert_long4_rtn(x));
        put4(convert_uchar4_sat_rte(x * 100)); put(convert_int_sat(hide(NAN))); put(convert_short_sat(hide(-1e9)));
        put2(convert_uchar2_sat(hide((int2)(-5, 300)))); put(convert_char_sat(hide(200u))); put(convert_uint_sat(hide(-1)));
        put(convert_int_sat(hide(0xffffffffu))); put(convert_ulong_sat(hide((char)-1))); put(convert_char(hide(200)));
        put(convert_long(hide((uchar)200))); put(convert_ushort(hide((char)-1)));
        put(convert_float_rtp(hide(16777217))); put(convert_float_rtz(hide(16777219u))); put(convert_float_rtn(hide(-16777217.0)));",
    );
    let rounded = [-1, 2, 2, 0, -2, 2, 3, 0, -1, 3, 3, 0, -2, 2, 2, -1];
    let saturated = [0, 250, 255, 0, 0, -32768, 0, 255, 127, 0, 2_147_483_647, 0, -56, 200, 65535];
    assert_eq!(outcome.run().integers(), [&rounded[..], &saturated, &[16_777_218, 16_777_218, -16_777_218]].concat());
}

#[test]
fn truth_is_one_in_a_scalar_and_all_ones_in_a_vector() {
    let binary = "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered";
    let groups = [
        ("F(a, b)", binary),
        ("F(a, c)", binary),
        ("F(a)", "isfinite isinf isnan isnormal signbit"),
        ("F(c)", "isnan"),
    ];
    agrees(&["float", "double"], ["-1", "2", "NAN"], &groups);
    let outcome = kernel(
        "put(isless(hide(1.0f), 2.0f)); put2(isless(hide((double2)(1, 3)), (double2)2));
        put(any(hide((int2)(1, -1)))); put(all(hide((char2)(1, -1)))); put(any(hide(1))); put(all(hide(-1L)));
        put(select(1, 2, hide(1))); put2(select((int2)1, (int2)2, hide((int2)(1, -1))));",
    );
    assert_eq!(outcome.run().integers(), [1, -1, 0, 1, 0, 0, 1, 2, 1, 2]);
}

#[test]
fn vector_loads_and_stores_count_in_whole_vectors() {
    let halves = [0x3c00_u16, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800];
    let outcome = kernel(
        "int own[8] = { 0 };
        vstore3(vload3(1, words), 0, words);
        vstore4(vload4(hide(0), table), 1, own); put(own[7]); put(vload8(0, words).s2);
        put(vload_half(2, halves)); put(vload_half3(1, halves).x); put(vloada_half3(1, halves).x);
        vstore_half(0.5f, 0, halves); vstore_half_rtp(hide(2049.0f), 1, halves);
        vstore_half2_rtz(hide((float2)(2051, -1)), 1, halves); vstorea_half3(hide((float3)(1, 2, 3)), 1, halves);",
    )
    .after("constant int table[] = { 5, 6, 7, 8 };")
    .taking("global int *words", Argument::Buffer(bytes(&[0, 1, 2, 3, 4, 5, 6, 7])))
    .taking("global half *halves", Argument::Buffer(bytes(&halves)))
    .run();
    assert_eq!((outcome.integers(), outcome.argument::<i32>(0)), (vec![8, 5, 3, 4, 5], vec![3, 4, 5, 3, 4, 5, 6, 7]));
    assert_eq!(outcome.argument::<u16>(1)[..7], [0x3800, 0x6801, 0x6801, 0xbc00, 0x3c00, 0x4000, 0x4200]);
}

/// The runtime prints straight to the process's output, so the test runs itself in a process of its own.
#[test]
fn printf() {
    const CHILD: &str = "EXECUTION_TESTS_PRINT";
    if std::env::var_os(CHILD).is_some() {
        let body = r#"put(printf("<%d %s %.2f %v2hld %lx %c>\n", hide(-7), "text", hide(1.5f), (int2)(1, 2), 1L << 40, 'q'));"#;
        return assert_eq!(kernel(body).run().integers(), [0]);
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "library::printf"])
        .env(CHILD, "")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}");
    assert_eq!(printed.matches("<-7 text 1.50 1,2 10000000000 q>").count(), 3, "{printed}");
}

/// PoCL has neither extension, so there is no build of its own to compare with.
#[test]
fn integer_dot_products_and_bit_fields() {
    let source = "kernel void test(global int *out, uint word, uint none) {
        uchar4 u = as_uchar4(word);
        char4 s = as_char4(word);
        *out++ = dot(u, u); *out++ = dot(s, s); *out++ = dot(u, s); *out++ = dot_4x8packed_su_int(word, 0xff);
        *out++ = dot_acc_sat(u, u, -2u); *out++ = dot_acc_sat_4x8packed_ss_int(word, 1, INT_MIN); *out++ = dot_acc_sat(s, u, 9);
        *out++ = bitfield_extract_signed(word, 4, 8); *out++ = bitfield_extract_unsigned(s, 1, 7).x;
        *out++ = bitfield_extract_signed(word, 0, none); *out++ = bitfield_insert(word, 0x15u, 8, 4);
        *out++ = bitfield_insert(word, 0u, 3, none); *out++ = bit_reverse(u).y;
    }";
    let arguments = [Argument::Buffer(vec![0; 52]), Argument::Value(vec![0xfe, 3, 0, 1]), Argument::Value(vec![0; 4])];
    let results = launch(&compile_c(source, "spirv64", "-O2").words, "test", Range::group(1), &arguments);
    let products = [64526, 14, -498, -510, -1, i32::MIN, -489];
    assert_eq!(results[0], bytes(&[&products[..], &[0x3f, 0x7f, 0, 0x0100_05fe, 0x0100_03fe, 0xc0]].concat()));
}
