//! The example, on the runtime that `scripts/test` installs.

#[test]
fn the_embedded_kernel_is_described_and_runs() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_example-opencl")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let expected = "kernel \"scale\"\n  data: Global\n  factor: Value { size: 4 }\n[2.5, 5.0, 7.5, 10.0]\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}
