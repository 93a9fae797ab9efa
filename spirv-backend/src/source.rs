//! Input files, and the refusal of those that are not textual IR.

use std::borrow::Cow;

use crate::limits::MAX_SOURCE_BYTES;
use crate::{Diagnostic, Error, ErrorKind};

/// One file of textual LLVM IR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What diagnostics call the file. It never reaches the module.
    pub name: String,
    /// The IR.
    pub text: String,
}

const DISASSEMBLE: &str = "turn it into text with `llvm-dis`, or pass `-S` beside `-emit-llvm`";
const USE_AS_IS: &str = "it is compiled already: give it the extension `.spv` and load it as it is";

struct BinaryFormat {
    magic: &'static [u8],
    format: &'static str,
    remedy: &'static str,
}

/// The first bytes of binary formats that get saved as `.ll`, with the remedy for each.
const BINARY_FORMATS: [BinaryFormat; 5] = [
    BinaryFormat { magic: b"BC\xC0\xDE", format: "LLVM bitcode", remedy: DISASSEMBLE },
    BinaryFormat { magic: b"\xDE\xC0\x17\x0B", format: "LLVM bitcode", remedy: DISASSEMBLE },
    BinaryFormat { magic: b"\x03\x02\x23\x07", format: "a SPIR-V module", remedy: USE_AS_IS },
    BinaryFormat { magic: b"\x07\x23\x02\x03", format: "a SPIR-V module", remedy: USE_AS_IS },
    BinaryFormat {
        magic: b"DXBC",
        format: "a DirectX shader container",
        remedy: "lower its HLSL with `clang -spirv -Xclang -emit-llvm` instead",
    },
];

/// Decodes a text file: UTF-8, or whatever its byte-order mark says.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Source {
    /// A source from text in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// A source from the bytes of a file.
    ///
    /// # Errors
    /// If the bytes are bitcode or another binary format, or more than [`MAX_SOURCE_BYTES`].
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Error> {
        let name = name.into();
        check_size(&name, bytes.len(), MAX_SOURCE_BYTES)?;
        match BINARY_FORMATS.iter().find(|row| bytes.starts_with(row.magic)) {
            Some(BinaryFormat { format, remedy, .. }) => {
                Err(Diagnostic::new(format!("{name} is {format}, not textual LLVM IR")).help(*remedy).into())
            }
            None => Ok(Self::new(name, decode_text(bytes))),
        }
    }
}

pub(crate) fn check_size(name: &str, bytes: usize, limit: usize) -> Result<(), Error> {
    if bytes <= limit {
        return Ok(());
    }
    let message = format!("{name} is larger than the limit of {} MiB", limit >> 20);
    let diagnostic = Diagnostic::new(message).help("move large tables into a buffer, and strip debug info");
    Err(Error::new(ErrorKind::Limit, vec![diagnostic]))
}
