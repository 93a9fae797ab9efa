//! Any bytes are either well-formed IR, or get an error that can be shown.

#![no_main]

use spirv_backend::{Library, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Source::decode("fuzz.ll", bytes).and_then(Library::new) {
        assert!(error.render(false).starts_with("error"));
    }
});
