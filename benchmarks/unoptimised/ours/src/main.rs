//! Prints the milliseconds that spirv-build takes for each IR file.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        let start = std::time::Instant::now();
        spirv_build::compile_str(&path, &text, &Default::default())?;
        println!("{}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
