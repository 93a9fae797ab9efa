//! The example, on the driver that `scripts/test` installs.

#[test]
fn vulkano_takes_the_module_and_the_generated_struct() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_example-vulkano")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "[2.5, 5.0, 7.5, 10.0]\n");
}
