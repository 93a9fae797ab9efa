//! Constant buffers, push constants and bindings.

use execution_tests::shader::dispatch;
use execution_tests::tools::text;
use execution_tests::vulkan::Resource;

use crate::support::{Checks, assert_refused, lower};

/// Each word holds its own index.
fn counting() -> Resource {
    Resource::uniform(&(0..256_u16).map(f32::from).collect::<Vec<_>>())
}

/// The lanes, row by row, of a matrix that starts at this word. Each of its columns, or rows, takes four.
fn matrix(start: u32, rows: u32, columns: u32, is_row_major: bool) -> Vec<u32> {
    let word = |row, column| if is_row_major { 4 * row + column } else { 4 * column + row };
    (0..rows * columns).map(|lane| start + word(lane / columns, lane % columns)).collect()
}

#[test]
fn matrices_of_every_shape_skip_their_padding() {
    let words = counting();
    for order in ["column_major", "row_major"] {
        let is_row_major = order == "row_major";
        let shapes: Vec<_> = (2..=4).flat_map(|rows| (2..=4).map(move |columns| (rows, columns))).collect();
        let member = |(rows, columns): &(u32, u32)| format!("{order} float{rows}x{columns} m{rows}{columns};");
        let members: String = shapes.iter().map(member).collect();
        let globals = format!(
            "struct S {{ {members} }};
            cbuffer Plain : register(b0) {{ {members} }}
            cbuffer Nested : register(b1) {{ S nested; }}
            ConstantBuffer<S> templated : register(b2);"
        );
        let mut checks = Checks::new(&globals);
        checks.bind(0, &words).bind(1, &words).bind(2, &words).statement("S copy = nested;");
        let mut start = 0;
        for (rows, columns) in shapes {
            let expected = matrix(start, rows, columns, is_row_major);
            for owner in ["", "nested.", "templated.", "copy."] {
                let name = format!("{owner}m{rows}{columns}");
                checks.expect(&name, expected.clone());
                checks.expect(&format!("{name}[1]"), expected[columns as usize..][..columns as usize].to_vec());
                checks.expect(&format!("float2({name}._m10, {name}[Z][1])"), [expected[columns as usize], expected[1]]);
            }
            start += 4 * if is_row_major { rows } else { columns };
        }
        checks.compute();
    }
}

#[test]
fn matrices_deep_in_arrays_and_structs_skip_their_padding() {
    let words = counting();
    let globals = "typedef float3x3 Turn;
        struct Bone { float weight; Turn turn; };
        struct Rig { float3 origin; Bone bones[3]; float2x2 skews[2]; float2 last; };
        cbuffer C : register(b0) { float4 first; Rig rig; }
        ConstantBuffer<Rig> rigs[1] : register(b1);";
    Checks::new(globals)
        .bind(0, &words)
        .bind(1, &words)
        .expect("rig.bones[1].turn", matrix(28, 3, 3, false))
        .expect("rig.bones[2 + Z].turn", matrix(44, 3, 3, false))
        .expect("rigs[Z].bones[1 + Z].turn", matrix(24, 3, 3, false))
        .expect("rig.skews[1 + Z]", matrix(64, 2, 2, false))
        .expect("rigs[0].skews[1]", matrix(60, 2, 2, false))
        .expect("mul(rig.bones[Z].turn, float3(0, 0, 1))", [20, 21, 22])
        .expect("float4(rig.origin, rig.bones[1].weight)", [4, 5, 6, 24])
        .compute();
}

#[test]
fn a_pragma_sets_the_order_of_matrices() {
    let words = Resource::storage(&[0_f32, 1.0, 2.0, 3.0, 4.0, 5.0]);
    let globals = "#pragma pack_matrix( row_major )
        cbuffer C : register(b0) { matrix whole; }
        RWStructuredBuffer<float2x3> b : register(u1);
        static column_major float2x3 kept;
        float2x3 twice(column_major float2x3 m) { return m * 2; }";
    Checks::new(globals)
        .bind(0, &counting())
        .bind(1, &words)
        .expect("(float3x3)whole", matrix(0, 3, 3, true))
        .statement("kept = b[0]; b[0] = twice(kept);")
        .expect("kept[1]", [3, 4, 5])
        .compute();
    assert_eq!(words.read::<f32>(), [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]);
}

#[test]
fn constants_are_packed_as_in_direct3d() {
    let words = counting();
    let globals = "cbuffer Packed : register(b0) { float a; float2 b; float2 c; float list[2]; float after; }
        cbuffer Placed : register(b1) { float second : packoffset(c1.y); float2 first : packoffset(c0.z); }";
    Checks::new(globals)
        .bind(0, &words)
        .bind(1, &words)
        .expect("float4(b.x, c.x, list[1 + Z], after)", [1, 4, 12, 13])
        .expect("float3(first, second)", [2, 3, 5])
        .compute();
}

#[test]
fn registers_are_shifted_by_their_kind() {
    let constants = counting();
    let [read, written, fixed] = [10, 20, 30].map(|value: i32| Resource::storage(&[value]));
    let globals = "cbuffer C : register(b1) { float2 pair; }
        StructuredBuffer<int> read : register(t1, space0);
        RWStructuredBuffer<int> written : register(U1);
        [[vk::binding(2)]] StructuredBuffer<int> fixed : register(t2);";
    Checks::new(globals)
        .settings("binding-shifts = { t = 4, u = 8 }")
        .bind(1, &constants)
        .bind(5, &read)
        .bind(9, &written)
        .bind(2, &fixed)
        .expect("int4(pair.y, read[0], written[0], fixed[0])", [1, 10, 20, 30])
        .compute();
}

#[test]
fn push_constants_lie_at_their_offsets() {
    let source = "RWStructuredBuffer<int4> results : register(u0);
        struct P { [[vk::offset(16)]] int2 a; int b; [[vk::offset(28)]] int c; [[vk::offset(44)]] int d[2]; };
        [[vk::push_constant]] P pushed;
        int last(P p) { return p.d[1]; }
        [numthreads(1, 1, 1)] void main() { results[0] = int4(pushed.a.y, pushed.b, pushed.c, last(pushed)); }";
    let results = Resource::storage(&[0; 4]);
    let test = dispatch(lower("a.comp", source), [1; 3]).bind(0, &results);
    let module = test.with(|pass| pass.push_constants = (0..13).collect()).run().module;
    assert_eq!(results.read::<i32>(), [5, 6, 7, 12]);
    // A pipeline layout need not cover the bytes before the first member.
    let module = text(&module);
    assert!(module.contains(" 0 Offset 16") && module.contains(" 3 Offset 44") && !module.contains("gap"), "{module}");
}

#[test]
fn offsets_that_cannot_be_met_are_refused() {
    for (globals, message) in [
        ("struct P { [[vk::offset(16)]] int a; }; cbuffer C { P p; }", "only in the struct of the push constants"),
        ("struct P { [[vk::offset(16)]] int a; }; [[vk::push_constant]] P p; ConstantBuffer<P> c;", "no buffer holds"),
        ("struct P { int2 a; [[vk::offset(4)]] int b; }; [[vk::push_constant]] P p;", "past the member before it"),
        ("struct P { [[vk::offset(2)]] int a; }; [[vk::push_constant]] P p;", "a multiple of 4"),
    ] {
        assert_refused("a.frag", &format!("{globals} void main() {{}}"), &["a.frag:1:", message]);
    }
}

#[test]
fn any_word_but_zero_is_true() {
    let words = [0_u32, 2, u32::MAX, 256];
    let constants = Resource::uniform(&words);
    let elements = Resource::storage(&words);
    Checks::new("cbuffer C : register(b0) { bool no, yes; bool2 both; } StructuredBuffer<bool2> Pairs : register(t1);")
        .bind(0, &constants)
        .bind(1, &elements)
        .expect("float4(no, yes, both)", [0, 1, 1, 1])
        .expect("int3(Pairs[0].y, !Pairs[1][Z], all(Pairs[1]))", [1, 0, 1])
        .compute();
}

#[test]
fn the_members_of_an_element_are_aligned_to_their_lanes() {
    let words = Resource::storage(&(0..24_u16).map(f32::from).collect::<Vec<_>>());
    let globals = "namespace n { template <class T> struct Inner { T wide; float tail; }; }
        struct S {
            float head;
            n::Inner<uint64_t> inner[1], other;
            nointerpolation vector<float, 1> last : LAST;
            static const int COUNT = 2;
            float twice(float x) const { float sum = x + x; return sum; }
            float operator[](int index) const { return index; }
        };
        StructuredBuffer<S> Elements : register(t0);";
    Checks::new(globals)
        .bind(0, &words)
        .statement("uint count, stride; Elements.GetDimensions(count, stride); S s = Elements[1];")
        .expect("uint2(count, stride)", [2, 48])
        .expect("float4(s.head, s.inner[0].tail, s.other.tail, s.last)", [12, 16, 20, 22])
        .compute();
}
