//! The header, as one text that needs no file on disk.

const MAIN: &str = include_str!("../../../../include/hlsl.h");

macro_rules! parts {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../../include/", $path)))),*] };
}

const PARTS: [(&str, &str); 9] = parts!(
    "hlsl/types.h",
    "hlsl/shapes.h",
    "hlsl/operators.h",
    "hlsl/arithmetic.h",
    "hlsl/geometry.h",
    "hlsl/bits.h",
    "hlsl/invocations.h",
    "hlsl/textures.h",
    "hlsl/printing.h"
);

/// The flag 3 of a line marker makes what follows a system header, about which clang does not warn.
pub(super) fn text() -> String {
    let mut text = format!("# 1 \"hlsl.h\" 3\n{MAIN}");
    for (path, part) in PARTS {
        text = text.replace(&format!("#include \"{path}\""), &format!("# 1 \"{path}\" 3\n{part}"));
    }
    text
}
