//! Prints the embedded shaders and their interfaces. Needs no driver.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

fn main() {
    let words: &'static [u32] = shaders::post::blur::SPIRV; // shaders/post/blur.ll
    println!("shaders::post::blur::SPIRV starts with {:#010x}", words[0]);

    for shader in shaders::ALL {
        let (major, minor) = shader.requirements.spirv_version;
        println!("\n{}: {} words of SPIR-V {major}.{minor}", shader.name, shader.spirv.len());
        for entry in shader.entry_points {
            let size = entry.workgroup_size.map(|size| format!(", workgroups of {size:?}")).unwrap_or_default();
            println!("  entry point {:?}: {:?}{size}", entry.name, entry.stage);
            for (direction, variables) in [("input", entry.inputs), ("output", entry.outputs)] {
                for variable in variables {
                    println!("  {direction} {:?}: location {}", variable.name, variable.location);
                }
            }
        }
        for shaders::Descriptor { name, set, binding, kind, .. } in shader.descriptors {
            println!("  descriptor {name:?}: {kind:?} at set {set}, binding {binding}");
        }
        if let Some(range) = shader.push_constant_range {
            println!("  push constants: {} bytes", range.size);
        }
    }
}
