//! Links `spirv-llc` at a fixed address. A build system starts it once for each shader, and relocating SPIR-V's grammar
//! tables would take a tenth of a typical run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bin=spirv-llc=-no-pie");
    }
}
