//! Does a build script's work on a folder. It prints how many shaders it compiled, its CPU time and that of its
//! children in clock ticks, its peak memory in KiB, and then the path of each module on a line of its own.

use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = env::args().nth(1).ok_or("usage: OUT_DIR=FOLDER script SHADERS")?;
    let summary = spirv_build::Build::new(folder).rerun_if_changed(false).compile();

    let statistics = fs::read_to_string("/proc/self/stat")?;
    // Fields 14 to 17 of proc_pid_stat(5).
    let ticks: Vec<u64> = statistics.split(' ').skip(13).take(4).map(str::parse).collect::<Result<_, _>>()?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).ok_or("no peak memory")?;
    println!("{} {} {} {peak}", summary.compiled.len(), ticks[0] + ticks[1], ticks[2] + ticks[3]);
    summary.modules.iter().for_each(|(_, path)| println!("{}", path.display()));
    Ok(())
}
