//! Operations across the 8 lanes of a subgroup, and where the convergence tokens say that lanes meet.

use execution_tests::shader::{Outcome, compute_ir, dispatch, workgroup};
use execution_tests::tools::text;

/// Runs one subgroup under maximal reconvergence. `[t]` after a call stands for the bundle of token `%t`.
fn subgroup(globals: &str, body: &str) -> Outcome {
    let body = format!("%top = call token @llvm.experimental.convergence.entry()\n%id = call i32 @row()\n{body}");
    let bundle =
        |ir: String, token| ir.replace(&format!("[{token}]"), &format!(r#"[ "convergencectrl"(token %{token}) ]"#));
    let ir = ["top", "round"].into_iter().fold(compute_ir(globals, &body, [8, 1, 1]), bundle);
    let ir = ir.replace(r#""hlsl.shader""#, r#""enable-maximal-reconvergence"="true" "hlsl.shader""#);
    let outcome = dispatch(ir, [1; 3]).input(&[3, -1, 4, 1, -5, 9, 2, 6]).run();
    assert!(text(&outcome.module).contains("MaximallyReconvergesKHR"));
    outcome
}

/// Checks what each lane gets from calls on `%v`, which is 3, -1, 4, 1, -5, 9, 2, 6, and on `%positive`.
#[track_caller]
fn check(ty: &str, calls: &[(&str, [i32; 8])]) {
    let (into, back) = match ty {
        "i32" => ("bitcast", "bitcast"),
        "i16" => ("trunc", "sext"),
        "i64" => ("sext", "trunc"),
        _ => ("sitofp", "fptosi"),
    };
    let mut body = format!(
        "%word = call i32 @in(i32 %id)
        %v = {into} i32 %word to {ty}
        %positive = icmp sgt i32 %word, 0
        %opposite = sub i32 7, %id\n"
    );
    for (number, (call, _)) in calls.iter().enumerate() {
        let (result, call) =
            call.replace('T', ty).split_once(' ').map(|(result, call)| (result.to_owned(), call.to_owned())).unwrap();
        let cast = if result == "i1" { "zext" } else { back };
        body += &format!("%r{number} = call {result} @spv.{call} [top]\nput i32 = {cast} {result} %r{number} to i32\n");
    }
    let outcome = subgroup("", &body);
    for (number, (call, expected)) in calls.iter().enumerate() {
        assert_eq!(outcome.column::<i32>(number), expected, "{call} on {ty}");
    }
}

#[test]
fn reductions_scans_and_shuffles_of_each_type() {
    for ty in ["i32", "i16", "i64", "float", "double"] {
        check(
            ty,
            &[
                ("T wave.reduce.sum(T %v)", [19; 8]),
                ("T wave.product(T %v)", [6480; 8]),
                ("T wave.reduce.min(T %v)", [-5; 8]),
                ("T wave.reduce.max(T %v)", [9; 8]),
                ("T wave.prefix.sum(T %v)", [0, 3, 2, 6, 7, 2, 11, 13]),
                ("T wave.prefix.product(T %v)", [1, 3, -3, -12, -12, 60, 540, 1080]),
                ("T wave.readlane(T %v, i32 5)", [9; 8]),
                ("T wave.readlane(T %v, i32 %opposite)", [6, 2, 9, -5, 1, 4, -1, 3]),
                ("T quad.read.across.x(T %v)", [-1, 3, 1, 4, 9, -5, 6, 2]),
                ("T quad.read.across.y(T %v)", [4, 1, 3, -1, 2, 6, -5, 9]),
                ("T quad.read.across.diagonal(T %v)", [1, 4, -1, 3, 6, 2, 9, -5]),
                ("i1 wave.all.equal(T %v)", [0; 8]),
            ],
        );
    }
}

#[test]
fn bitwise_and_unsigned_reductions() {
    for ty in ["i32", "i64"] {
        check(
            ty,
            &[
                ("T wave.reduce.umin(T %v)", [1; 8]),
                ("T wave.reduce.umax(T %v)", [-1; 8]),
                ("T wave.reduce.and(T %v)", [0; 8]),
                ("T wave.reduce.or(T %v)", [-1; 8]),
                ("T wave.reduce.xor(T %v)", [15; 8]),
            ],
        );
    }
}

#[test]
fn votes_and_counts() {
    check(
        "i32",
        &[
            ("i1 wave.all(i1 %positive)", [0; 8]),
            ("i1 wave.any(i1 %positive)", [1; 8]),
            ("i1 wave.all.equal(i32 7)", [1; 8]),
            ("i1 wave.is.first.lane()", [1, 0, 0, 0, 0, 0, 0, 0]),
            ("i1 wave.readlane(i1 %positive, i32 %opposite)", [1, 1, 1, 0, 1, 1, 0, 1]),
            ("i32 wave.active.countbits(i1 %positive)", [6; 8]),
            ("i32 subgroup.prefix.bit.count(i1 %positive)", [0, 1, 1, 2, 3, 3, 4, 5]),
            ("i32 wave.get.lane.count()", [8; 8]),
        ],
    );
}

#[test]
fn each_lane_knows_its_subgroup() {
    let names = ["subgroup.size", "num.subgroups", "subgroup.id", "subgroup.local.invocation.id"];
    let body = names.map(|name| format!("put i32 = call i32 @spv.{name}()\n")).concat();
    let body = body + "put i32 = call i32 @__hlsl_wave_get_lane_index()";
    assert_eq!(workgroup(24, "declare i32 @__hlsl_wave_get_lane_index()", &body).run().rows[13], [8, 3, 1, 5, 5]);
}

#[test]
fn a_ballot_sees_the_active_lanes_under_both_its_names() {
    for name in ["subgroup.ballot", "wave.ballot"] {
        let body = format!(
            "%odd = trunc i32 %id to i1
            %low = icmp ult i32 %id, 6
            br i1 %odd, label %some, label %all
          some:
            put <4 x i32> = call <4 x i32> @spv.{name}(i1 %low) [top]
            br label %all
          all:
            put <4 x i32> = call <4 x i32> @spv.{name}(i1 %low) [top]"
        );
        let rows = subgroup("", &body).rows;
        assert_eq!(rows[..2], [&[0x3f, 0, 0, 0][..], &[0x2a, 0, 0, 0, 0x3f, 0, 0, 0]]);
    }
}

#[test]
fn the_token_says_whether_an_exit_block_runs_inside_its_loop() {
    // Lanes leave in rounds of three.
    let counts = |token| {
        let body = format!(
            "%group = udiv i32 %id, 3
            br label %loop
          loop:
            %count = phi i32 [ 0, %entry ], [ %next, %loop ]
            %round = call token @llvm.experimental.convergence.loop() [top]
            %next = add i32 %count, 1
            %mine = icmp eq i32 %count, %group
            br i1 %mine, label %leave, label %loop
          leave:
            put i32 = call i32 @spv.wave.reduce.sum.i32(i32 %id) [{token}]
            br label %after
          after:
            put i32 = call i32 @spv.wave.active.countbits(i1 true) [top]"
        );
        let outcome = subgroup("", &body);
        assert_eq!(outcome.column::<u32>(1), [8; 8]);
        outcome.column::<u32>(0)
    };
    assert_eq!(counts("round"), [3, 3, 3, 12, 12, 12, 13, 13]);
    assert_eq!(counts("top"), [28; 8]);
}

#[test]
fn lanes_meet_where_cases_share_a_block_or_fall_through() {
    let outcome = subgroup(
        "",
        "switch i32 %id, label %done [ i32 0, label %first i32 1, label %first i32 2, label %second i32 5, label %second ]
      first:
        put i32 = call i32 @spv.wave.active.countbits(i1 true) [top]
        br label %second
      second:
        put i32 = call i32 @spv.wave.active.countbits(i1 true) [top]
        br label %done
      done:",
    );
    assert_eq!(outcome.rows, [&[2, 4][..], &[2, 4], &[4], &[], &[], &[4]]);
}

#[test]
fn lanes_meet_again_after_a_call_that_returns_early() {
    let outcome = subgroup(
        "define internal i32 @count(i1 %skip) convergent {
          %top = call token @llvm.experimental.convergence.entry()
          br i1 %skip, label %early, label %late
        early:
          ret i32 0
        late:
          %lanes = call i32 @spv.wave.active.countbits(i1 true) [top]
          ret i32 %lanes
        }",
        "%skip = icmp ult i32 %id, 5
        %lanes = call i32 @count(i1 %skip) [top]
        put i32 = call i32 @spv.wave.reduce.sum.i32(i32 %lanes) [top]",
    );
    assert_eq!(outcome.all::<u32>(), [9; 8]);
}
