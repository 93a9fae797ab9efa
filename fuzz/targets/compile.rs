//! Any bytes either become a valid module, or get an error that blames them and not the compiler.

#![no_main]

use spirv_backend::{Options, Source, compile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that an input is a plain `.ll` file.
    let target = [None, Some("vulkan1.1"), None, Some("wgpu")][bytes.len() % 4].map(|name| name.parse().unwrap());
    let options = Options {
        target,
        force_words: bytes.len() % 4 == 2,
        line_info: true,
        check_passes: true,
        ..Options::default()
    };
    if let Err(error) = Source::decode("fuzz.ll", bytes).and_then(|source| compile(&source, &options)) {
        assert!(!error.diagnostics[0].message.contains("internal compiler error"), "{error}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mutated = str::from_utf8(&data[..size]).ok().and_then(|text| spirv_fuzz::mutate(text, &mut rng));
    match mutated.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});
