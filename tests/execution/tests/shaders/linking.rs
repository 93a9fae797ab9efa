//! Linked files resolve symbols as the members of an archive do.

use execution_tests::shader::compute_ir;
use execution_tests::vulkan::{Pass, Resource, Work};
use spirv_backend::{Error, Library, Options, Source, compile_with};

fn returning(linkage: &str, name: &str, value: u32) -> String {
    format!("define {linkage} i32 @{name}() {{\n  ret i32 {value}\n}}\n")
}

/// What the shader gets from `@f`.
fn result(own: &str, files: &[&str]) -> Result<u32, Error> {
    let library = |(index, text): (usize, &&str)| Library::new(Source::new(format!("{index}.ll"), *text)).unwrap();
    let libraries: Vec<_> = files.iter().enumerate().map(library).collect();
    let shader = Source::new("shader.ll", compute_ir(own, "put i32 = call i32 @f()", [1; 3]));
    let compiled = compile_with(&shader, &libraries, &Options::default())?;
    let output = Resource::storage(&[0_u32; 2]);
    let mut pass = Pass::new(Work::Dispatch([1; 3]));
    pass.bindings.insert((3, 1), vec![&output]);
    pass.run(&[compiled]);
    Ok(output.read::<u32>()[1])
}

const DECLARED: &str = "declare i32 @f()";

#[test]
fn a_shader_keeps_its_own_weak_definition() {
    for linkage in ["weak", "linkonce_odr"] {
        assert_eq!(result(&returning(linkage, "f", 1), &[&returning("", "f", 2)]), Ok(1), "{linkage}");
    }
}

#[test]
fn several_files_may_have_the_same_weak_definition() {
    for linkage in ["weak", "weak_odr", "linkonce", "linkonce_odr"] {
        let file = returning(linkage, "f", 3);
        assert_eq!(result(DECLARED, &[&file, &file]), Ok(3), "{linkage}");
    }
}

#[test]
fn two_strong_definitions_of_what_is_needed_conflict() {
    let error = result(DECLARED, &[&returning("", "f", 1), &returning("", "f", 2)]).unwrap_err().to_string();
    assert!(error.contains("0.ll") && error.contains("1.ll"), "{error}");
    assert_eq!(result(DECLARED, &[&(returning("", "f", 4) + &returning("", "g", 1)), &returning("", "g", 2)]), Ok(4));
}
