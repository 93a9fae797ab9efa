//! Each program leaves the same words on the device as on the host.

use std::panic::{AssertUnwindSafe, catch_unwind};

use execution_tests::vulkan::{Op, Resource, Work};
use language_shaders::Row;
use spirv_shader::glam::UVec3;

use crate::modules::module;
use crate::{pass, run};

const GROUPS: u32 = 16;
const INVOCATIONS: u32 = GROUPS * 8;

fn compare(name: &str, must_panic: bool, on_host: fn(UVec3, &[Row], &mut [Row])) {
    let mut random = fastrand::Rng::with_seed(0);
    let input: Vec<Row> = (0..INVOCATIONS).map(|_| [(); 8].map(|()| random.u32(..))).collect();
    let mut expected = vec![Row::default(); input.len()];
    let output = Resource::storage(&expected);
    let panics = (0..INVOCATIONS)
        .filter(|&index| catch_unwind(AssertUnwindSafe(|| on_host(UVec3::X * index, &input, &mut expected))).is_err())
        .count();
    assert!(if must_panic { (1..input.len()).contains(&panics) } else { panics == 0 }, "{panics} invocations panic");

    run(&pass(Work::Dispatch([GROUPS, 1, 1]), &[&Resource::storage(&input), &output]), &[&format!("language/{name}")]);
    for ((actual, expected), input) in output.read::<Row>().iter().zip(&expected).zip(&input) {
        assert_eq!(actual, expected, "with the input {input:?}");
    }
}

macro_rules! tests {
    ($($module:ident: $($program:ident)*;)*) => {$($(
        #[test]
        fn $program() {
            compare(stringify!($program), stringify!($module) == "panics", language_shaders::$program);
        }
    )*)*};
}

language_shaders::with_programs!(tests);

#[test]
fn only_calls_whose_pointers_are_known_and_apart_stay_calls() {
    assert_eq!(module("language/kept_calls").count(Op::FunctionCall), 4);
    assert_eq!(module("language/aliased_arguments").count(Op::FunctionCall), 3);
}
