//! IR that front ends write every day, and large IR that is well within the limits.

use execution_tests::shader::compute;
use execution_tests::vulkan::Resource;

#[test]
fn a_lambda_has_a_quoted_comdat() {
    let lambda = r#"$"_ZZ4mainENK3$_0clEv" = comdat any
        define linkonce_odr i32 @"_ZZ4mainENK3$_0clEv"() comdat {
          ret i32 6
        }
        define linkonce_odr i32 @sibling() comdat($"_ZZ4mainENK3$_0clEv") {
          ret i32 7
        }"#;
    let body = "put i32 = call i32 @\"_ZZ4mainENK3$_0clEv\"()\nput i32 = call i32 @sibling()";
    assert_eq!(compute(lambda, body).run().all::<u32>(), [6, 7]);
}

#[test]
fn a_store_of_a_huge_zero_clears_all_of_it() {
    let body = "%buffer = bind %Words, 0
        %start = call ptr addrspace(11) @res.getpointer(%Words %buffer, i32 1)
        store [70000 x i8] zeroinitializer, ptr addrspace(11) %start, align 4";
    let buffer = Resource::storage(&vec![5_u8; 70_008]);
    compute("", body).bind(0, &buffer).run();
    let runs: Vec<_> = buffer.read::<u8>().chunk_by(u8::eq).map(|run| (run[0], run.len())).collect();
    assert_eq!(runs, [(5, 4), (0, 70_000), (5, 4)]);
}

#[test]
fn fixed_point_arithmetic() {
    // With four bits of fraction, these are -2.5 and 1.5.
    let mut body = "%a = call i32 @in(i32 0)\n%b = call i32 @in(i32 1)\n%huge = call i32 @in(i32 2)\n".to_owned();
    for (name, operands) in [
        ("smul.fix", "i32 %a, i32 %b"),
        ("umul.fix", "i32 %b, i32 %b"),
        ("smul.fix.sat", "i32 %huge, i32 %a"),
        ("umul.fix.sat", "i32 %huge, i32 %huge"),
        ("udiv.fix", "i32 %b, i32 8"),
        ("sdiv.fix", "i32 %a, i32 8"),
    ] {
        body += &format!("put i32 = call i32 @llvm.{name}.i32({operands}, i32 4)\n");
    }
    assert_eq!(compute("", &body).input(&[-40, 24, i32::MAX]).run().all::<i32>(), [-60, 36, i32::MIN, -1, 48, -80]);
}

#[test]
fn profiling_has_no_effect() {
    let body = "call void @llvm.instrprof.increment.step(ptr @name, i64 1, i32 2, i32 0, i64 4)
        call void @llvm.instrprof.cover(ptr @name, i64 1, i32 2, i32 1)
        put i32 1";
    assert_eq!(compute("", body).run().all::<u32>(), [1]);
}

#[test]
fn seventeen_levels_of_doubling_calls() {
    let mut functions = "define internal i32 @f0(i32 %x) {\n%y = add i32 %x, 1\nret i32 %y\n}\n".to_owned();
    for level in 1..=17 {
        let below = format!("call i32 @f{}", level - 1);
        functions += &format!(
            "define internal i32 @f{level}(i32 %x) {{\n%y = {below}(i32 %x)\n%z = {below}(i32 %y)\nret i32 %z\n}}\n"
        );
    }
    let outcome = compute(&functions, "%x = call i32 @in(i32 0)\nput i32 = call i32 @f17(i32 %x)").input(&[3]).run();
    assert_eq!(outcome.all::<u32>(), [3 + (1 << 17)]);
}

#[test]
fn a_chain_of_ten_thousand_insertions() {
    for (ty, width) in [("[10000 x i32]", None), ("[100 x [100 x i32]]", Some(100))] {
        let path =
            |index: u32| width.map_or(index.to_string(), |width| format!("{}, {}", index / width, index % width));
        let mut body = format!("%x = call i32 @in(i32 0)\n%v0 = insertvalue {ty} poison, i32 %x, {}\n", path(0));
        for index in 1..10_000 {
            body += &format!("%v{index} = insertvalue {ty} %v{}, i32 {index}, {}\n", index - 1, path(index));
        }
        // A link of the chain that is read later keeps its own members.
        body += &format!("%last = insertvalue {ty} %v9999, i32 1, {}\n", path(5000));
        for (whole, index) in [("%last", 0), ("%last", 7777), ("%last", 5000), ("%v9999", 5000)] {
            body += &format!("put i32 = extractvalue {ty} {whole}, {}\n", path(index));
        }
        assert_eq!(compute("", &body).input(&[4]).run().all::<u32>(), [4, 7777, 1, 5000], "{ty}");
    }
}
