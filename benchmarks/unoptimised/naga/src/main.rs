//! Prints the milliseconds that naga takes for each WGSL file.

use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(path)?;
        let start = std::time::Instant::now();
        let module = naga::front::wgsl::parse_str(&text)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        naga::back::spv::write_vec(&module, &info, &Default::default(), None)?;
        println!("{}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
