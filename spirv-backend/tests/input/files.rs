//! Files as editors and shells save them, and files that are not IR at all.

use crate::{ENTRY, assert_refused, compile_bytes};

const CLEAN: &str = r#"; Counts.
@"zähler" = internal addrspace(3) global i32 undef

define void @main() #0 {
entry:
  %old = atomicrmw add ptr addrspace(3) @"zähler", i32 1 monotonic ; one more
  switch i32 %old, label %done [
    i32 7, label %reset
  ]
reset:
  store i32 0, ptr addrspace(3) @"zähler"
  br label %done
done:
  ret void
}
"#;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn the_way_a_file_is_saved_does_not_change_the_module() {
    let clean = format!("{CLEAN}{ENTRY}");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let variants = [
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("byte-order mark", windows.clone().into_bytes()),
        ("UTF-16LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&windows, u16::to_be_bytes)),
        ("tabs", clean.replace(' ', "\t").into_bytes()),
        ("no final newline", clean.trim_end().into()),
        ("UTF-8 comment", format!("; 数える ✓\n{clean}").into_bytes()),
        ("Latin-1 comment", [b"; z\xe4hlt\n", clean.as_bytes()].concat()),
    ];
    let expected = compile_bytes(clean.as_bytes()).unwrap();
    for (name, bytes) in variants {
        assert_eq!(compile_bytes(&bytes).as_ref(), Ok(&expected), "{name}");
    }
}

#[test]
fn other_formats_are_named_with_a_remedy() {
    let files: [(&[u8], [&str; 2]); 11] = [
        (b"\x1b[32m; green\x1b[0m\n", ["colour codes", "turned off"]),
        ("target\u{a0}triple = \"spirv64\"".as_bytes(), ["ASCII", "retype"]),
        (b"BC\xC0\xDE\x35\x14\0\0", ["bitcode", "llvm-dis"]),
        (b"\x03\x02\x23\x07\0\0\x01\0", ["SPIR-V module", ".spv"]),
        (b"OpCapability Shader\nOpMemoryModel Logical GLSL450\n", ["SPIR-V assembly", "spirv-as"]),
        (b"RWBuffer<int> Out;\n[numthreads(1, 1, 1)]\nvoid main() { Out[0] = 1; }\n", ["HLSL", "-emit-llvm"]),
        (b"#version 450\nvoid main() {}\n", ["GLSL", "glslang"]),
        (b"", ["empty", "delete it"]),
        (b"; nothing yet\n\n", ["empty", "delete it"]),
        (&utf16(CLEAN, u16::to_le_bytes), ["UTF-16", "save it as UTF-8"]),
        (b"define void @main() {\n  ret void\n}\n", ["no entry point", "hlsl.shader"]),
    ];
    for (bytes, phrases) in files {
        assert_refused(compile_bytes(bytes), &phrases);
    }
}

/// A watcher sees these while an editor writes.
#[test]
fn every_truncation_is_an_error() {
    let whole = format!("{CLEAN}{}", ENTRY.trim_end());
    for length in 0..whole.len() {
        assert!(compile_bytes(&whole.as_bytes()[..length]).is_err(), "{length} bytes compiled");
    }
}
