//! Matrices mean the same in either order of storage.

use crate::support::{Checks, assert_refused};

const ORDERS: [&str; 2] = ["column_major", "row_major"];

fn in_order(order: &str) -> Checks<'static> {
    Checks::new(&format!("struct Box {{ {order} float2x3 m; }}; typedef float2x2 Square;"))
}

/// The lanes 1, 2, 3 and so on, row by row.
fn counting(rows: usize, columns: usize) -> String {
    let lanes: Vec<_> = (1..=rows * columns).map(|lane| format!("{lane} + Z")).collect();
    format!("float{rows}x{columns}({})", lanes.join(", "))
}

fn product(rows: usize, inner: usize, columns: usize) -> Vec<f64> {
    let lane =
        |row, column| (0..inner).map(|k| (row * inner + k + 1) * (k * columns + column + 1)).sum::<usize>() as f64;
    (0..rows * columns).map(|index| lane(index / columns, index % columns)).collect()
}

#[test]
fn products_of_every_size() {
    for (order, inner) in ORDERS.into_iter().flat_map(|order| (1..=4).map(move |inner| (order, inner))) {
        let mut checks = in_order(order);
        let vector = format!("{}[0]", counting(1, inner));
        for (rows, columns) in (1..=4).flat_map(|rows| (1..=4).map(move |columns| (rows, columns))) {
            let expression = format!("mul({}, {})", counting(rows, inner), counting(inner, columns));
            checks.expect(&expression, product(rows, inner, columns));
        }
        for size in 1..=4 {
            checks.expect(&format!("mul({}, {vector})", counting(size, inner)), product(size, inner, 1));
            checks.expect(&format!("mul({vector}, {})", counting(inner, size)), product(1, inner, size));
        }
        checks.expect(&format!("mul({vector}, {vector})"), product(1, inner, 1));
        checks.compute();
    }
}

#[test]
fn intrinsics() {
    for order in ORDERS {
        in_order(order)
            .statement(&format!("float2x3 m = {}; float4 v = float4(1, 0, -1, 7) + Z;", counting(2, 3)))
            .expect("mul(2, m)", [2, 4, 6, 8, 10, 12])
            .expect("mul((int2x3)m, 0.5)", [0.5, 1.0, 1.5, 2.0, 2.5, 3.0])
            .expect("mul(v.xz, 3)", [3, -3])
            .expect("mul(v.w, v.z)", [-7])
            .expect("mul(m, v)", [-2, -2])
            .expect("mul(m, v.xw)", [15, 39])
            .expect("mul((int2x3)m, (int3)v)", [-2, -2])
            .expect("mul((float2x2)m, int2(1, 1))", [3, 9])
            .expect("transpose(m)", [1, 4, 2, 5, 3, 6])
            .expect("determinant(float1x1(v.w))", [7])
            .expect("determinant((float2x2)m)", [-3])
            .expect("determinant(float3x3(m[0], m[1], v.wzx))", [-30])
            .expect("determinant(float4x4(v, 2, 3, 5, 1, 4, -1, 2, 0, 3, 6, -2, 5))", [-1011])
            .expect("max(m, 3)", [3, 3, 3, 4, 5, 6])
            .expect("any(isnan(m))", [0])
            .compute();
    }
}

#[test]
fn operators_work_lane_by_lane() {
    for order in ORDERS {
        in_order(order)
            .statement(&format!("Square m = {}, n = m + 1; int2x2 i = m;", counting(2, 2)))
            .expect("m * n", [2, 6, 12, 20])
            .expect("i * i", [1, 4, 9, 16])
            .expect("m * 2 - n", [0, 1, 2, 3])
            .statement("n *= m; n[0] = 7; n._21 = 8; n[1][1] += 1;")
            .expect("n", [7, 7, 8, 21])
            .compute();
    }
    let source = "float4 main(float2 v : V) : SV_Target { return (float4)(float2x1(v) * float1x2(v)); }";
    assert_refused("a.frag", source, &["matrices of different sizes", "`mul`"]);
}

#[test]
fn casts_convert_their_lanes() {
    for order in ORDERS {
        in_order(order)
            .statement("int2 v = int2(3, 4) + Z; float lanes[4] = { 1, 2, 3, 4 }; Box box = { lanes, 5, 6 };")
            .expect("(float2x2)1", [1; 4])
            .expect("(Square)-v[Z] + 1", [-2; 4])
            .expect("(matrix<int, 2, 2>)25e-1", [2; 4])
            .expect("(float2x2)(int2x2)max(v.y, .5) * 2", [8; 4])
            .expect("Z ? (float2x2)true : (float2x2)(v.x > 0)", [1; 4])
            .expect("(float2x2)lanes", [1, 2, 3, 4])
            .expect("(float2x2)box.m", [1, 2, 4, 5])
            .expect("(float2x3)box", [1, 2, 3, 4, 5, 6])
            .expect("(float2x2)float4(v, 5, 6)", [3, 4, 5, 6])
            .expect("(int)sizeof(float2x2) + 1", [17])
            .compute();
    }
}

#[test]
fn orders_cannot_be_mixed_in_buffers() {
    for globals in [
        "cbuffer C { row_major float4x4 a;\nmatrix b; }",
        "typedef row_major float3x3 Turn; struct S { Turn a; };\nStructuredBuffer<float3x3> b;",
        "float2x2 a;\n#pragma pack_matrix(row_major)\n#line 2\nfloat2x2 b;",
    ] {
        assert_refused("a.frag", &format!("{globals} void main() {{}}"), &["a.frag:2:", "cannot mix `row_major`"]);
    }
}
