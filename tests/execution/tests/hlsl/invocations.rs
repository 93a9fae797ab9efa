//! Derivatives, waves, atomics and printing.

use execution_tests::shader::dispatch;
use execution_tests::vulkan::Resource;

use crate::support::{Checks, assert_refused, lower};

#[test]
fn derivatives() {
    let mut checks = Checks::new("");
    checks.statement("float f = 2 * position.x - 3 * position.y; float2x2 m = float2x2(f, -f, 1, position.x);");
    for suffix in ["", "_coarse", "_fine"] {
        checks.expect(&format!("ddx{suffix}(f)"), [2]).expect(&format!("ddy{suffix}(m[0])"), [-3, 3]);
        checks.expect(&format!("ddx{suffix}(m)"), [2, -2, 0, 1]);
    }
    checks.expect("fwidth(f)", [5]).expect("fwidth(m)", [5, 5, 0, 1]).fragment();
}

#[test]
fn waves() {
    Checks::new("")
        .statement("float x = lane - 2.5; int2 pair = int2(lane, 3 - (int)lane); bool odd = lane & 1;")
        .expect("uint3(WaveGetLaneCount(), WaveGetLaneIndex(), WaveIsFirstLane())", [8, 5, 0])
        .expect("bool2(WaveActiveAllTrue(odd), WaveActiveAnyTrue(odd))", [0, 1])
        .expect("WaveActiveBallot(odd)", [0xaa, 0, 0, 0])
        .expect("uint2(WaveActiveCountBits(odd), WavePrefixCountBits(odd))", [4, 2])
        .expect("WaveActiveAllEqual(float2(x, Z))", [0, 1])
        .expect("WaveActiveAllEqual(odd)", [0])
        .expect("uint3(WaveActiveBitAnd(lane | 8), WaveActiveBitOr(lane), WaveActiveBitXor(lane / 7))", [8, 7, 1])
        .expect("WaveActiveSum(x)", [8])
        .expect("WaveActiveSum(float2x2(x, 1, pair))", [8, 8, 28, -4])
        .expect("WaveActiveProduct(1 + odd)", [16])
        .expect("WaveActiveMin(pair)", [0, -4])
        .expect("WaveActiveMax((uint2)pair)", [7, u32::MAX])
        .expect("WaveActiveMax(x)", [4.5])
        .expect("WavePrefixSum(pair)", [10, 5])
        .expect("WavePrefixProduct(1.0 + odd)", [4])
        .expect("WaveReadLaneFirst(x)", [-2.5])
        .expect("WaveReadLaneFirst(pair)", [0, 3])
        .expect("WaveReadLaneFirst(!odd)", [1])
        .expect("WaveReadLaneAt(x, 7)", [4.5])
        .expect("WaveReadLaneAt(pair, 2)", [2, 1])
        .expect("float3(QuadReadAcrossX(x), QuadReadAcrossY(x), QuadReadAcrossDiagonal(x))", [1.5, 4.5, 3.5])
        .expect("QuadReadLaneAt(pair, 2)", [6, -3])
        .expect("bool4(QuadAny(lane == 6), QuadAny(lane == 2), QuadAll(lane > 3), QuadAll(odd))", [1, 0, 1, 0])
        .statement("float first = 0; if (lane > 2) first = WaveReadLaneFirst(x);")
        .expect("first", [0.5])
        .wave();
}

#[test]
fn atomics() {
    let buffer = Resource::storage(&[0_u32; 2]);
    let globals = "struct S { int i; uint u; }; RWStructuredBuffer<S> b : register(u0); groupshared S s;";
    let mut checks = Checks::new(globals);
    checks.bind(0, &buffer).statement("float old;");
    for place in ["s.i", "s.u", "b[0].i", "b[0].u"] {
        let is_signed = place.ends_with('i');
        checks.statement(&format!("{place} = 12;"));
        for (call, after) in [("Add", 17), ("Or", 21), ("And", 5), ("Xor", 0), ("Max", 5), ("Min", 5)] {
            checks.statement(&format!("Interlocked{call}({place}, 5);")).expect(place, [after]);
        }
        checks.statement(&format!("InterlockedAdd({place}, 2, old);")).expect("old", [5]);
        checks.statement(&format!("InterlockedExchange({place}, 9, old);")).expect("old", [7]);
        checks.statement(&format!("InterlockedCompareExchange({place}, 8, 1, old);")).expect("old", [9]);
        checks.statement(&format!("InterlockedCompareStore({place}, 9, 3);")).expect(place, [3]);
        checks.statement(&format!("InterlockedMin({place}, -1, old);")).expect(place, [if is_signed { -1 } else { 3 }]);
    }
    checks.compute();
}

#[test]
fn barriers_order_shared_memory() {
    let mut checks = Checks::new("groupshared uint slots[8];");
    for (round, kind) in (0..).zip(["Group", "All"]) {
        checks.statement(&format!("slots[lane] = lane + {round}; {kind}MemoryBarrier(); DeviceMemoryBarrier();"));
        checks.statement(&format!("{kind}MemoryBarrierWithGroupSync();")).expect("slots[7 - lane]", [2 + round]);
        checks.statement("DeviceMemoryBarrierWithGroupSync();");
    }
    checks.wave();
}

#[test]
fn printing() {
    let source = r#"[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
        if (i == 0) return;
        printf("Texture2D: %d %u %1.2f %1.1v2f %u", -(int)i, i, 0.25, float2(i, 2), i == 1);
    }"#;
    let printed = dispatch(lower("a.comp", source), [1; 3]).run().printed;
    assert_eq!(printed, ["Texture2D: -1 1 0.25 1.0, 2.0 1"]);
    let source = r#"void main() { printf("%f", (float2x2)0); }"#;
    assert_refused("a.frag", source, &["a.frag:1:", "printf takes scalars and vectors"]);
}
