//! Afterwards each print has its format as text, and each panic that is to be reported is a print.

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Constant, Module, Op, Pointer, Rewrite, Type, Value};
use crate::limits::MAX_NAME_BYTES;

/// Rust's `Location`: a file's name, the length of that, and a line.
const LOCATION_FIELDS: [u32; 3] = [0, 4, 8];

pub fn read_texts(b: &mut Builder, module: &Module) -> Fallible {
    if !b.f.has_had(|inst| matches!(inst.op, Op::Print | Op::Panic(_))) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        let (text, values) = match (b.f[value].op, b.f.operands(value)) {
            (Op::Print, &[base, offset, ref values @ ..]) => {
                let text = string_at(b, Pointer { base, offset });
                (text.ok_or_else(|| fault!("the format of a print must be one constant string"))?, values.to_vec())
            }
            (Op::Panic(function), operands) => {
                let pointers: Vec<_> =
                    operands.as_chunks().0.iter().map(|&[base, offset]| Pointer { base, offset }).collect();
                (describe_panic(b, &module[function].label(), &pointers).replace('%', "%%"), Vec::new())
            }
            _ => return Ok(Rewrite::Keep),
        };
        let text = b.cx.constants.intern(Type::VOID, Constant::Bytes(text.into_bytes()));
        b.push(Op::Print, Type::VOID, &[&[text], &values[..]].concat());
        Ok(Rewrite::Remove)
    })
}

/// The bytes of a constant from a pointer on, unless it holds addresses.
fn bytes_at(b: &Builder, pointer: Pointer) -> Option<Vec<u8>> {
    let root = &b.cx[b.cx.constants.root(pointer.base)?];
    let start = b.number(pointer.offset)? as usize;
    let mut bytes = vec![0; (root.size() as usize).min(start + MAX_NAME_BYTES)];
    for piece in root.initial.as_ref()? {
        let number = b.number(piece.value)?.to_le_bytes();
        let room = bytes.iter_mut().skip(piece.offset as usize).take(piece.bytes as usize);
        room.zip(number).for_each(|(byte, value)| *byte = value);
    }
    bytes.get(start..).map(<[_]>::to_vec)
}

/// The text up to the first NUL.
pub fn string_at(b: &Builder, pointer: Pointer) -> Option<String> {
    let bytes = bytes_at(b, pointer)?;
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

/// The constant text among a panic's arguments, or else the name of its function, with the place that comes last.
fn describe_panic(b: &Builder, function: &str, arguments: &[Pointer]) -> String {
    let texts: Vec<_> =
        arguments.iter().filter_map(|&pointer| bytes_at(b, pointer)).map(|bytes| message(&bytes)).collect();
    let message = if texts.is_empty() { function.into() } else { texts.join(" ") };
    match arguments.last().and_then(|&last| location(b, last)) {
        Some(place) => format!("panicked at {place}: {message}\n"),
        None => format!("panicked: {message}\n"),
    }
}

/// Plain text, or a template of `format_args!`, in which a length precedes each text and a high byte is an argument.
fn message(bytes: &[u8]) -> String {
    const LONG_TEXT: u8 = 0x80;
    let Some(mut rest) = bytes.strip_suffix(&[0]) else { return String::from_utf8_lossy(bytes).into_owned() };
    let mut text = String::new();
    while let [first, after @ ..] = rest {
        let (skipped, length) = match (*first, after) {
            (..LONG_TEXT, _) => (0, usize::from(*first)),
            (LONG_TEXT, &[low, high, ..]) => (2, usize::from(u16::from_le_bytes([low, high]))),
            // Flags take four bytes. A width, a precision and an index take two each.
            (options, _) => (usize::from(options & 1) * 4 + 2 * (options & 0b1110).count_ones() as usize, 0),
        };
        let Some(piece) = after.get(skipped..skipped + length) else { break };
        text += &if *first > LONG_TEXT { "{}".into() } else { String::from_utf8_lossy(piece) };
        rest = &after[skipped + length..];
    }
    text
}

fn location(b: &Builder, pointer: Pointer) -> Option<String> {
    let pieces = b.cx[b.cx.constants.root(pointer.base)?].initial.as_ref()?;
    let within = |start: u32| pieces.iter().filter(move |piece| (start..start + 4).contains(&piece.offset));
    let number = |start: u32| {
        within(start).map(|piece| Some(b.number(piece.value)? << (8 * (piece.offset - start)))).sum::<Option<u64>>()
    };
    let [file, length, line] = LOCATION_FIELDS;
    let file: Value = within(file).next()?.value;
    let file = bytes_at(b, b.as_address(file)?)?;
    Some(format!("{}:{}", String::from_utf8_lossy(file.get(..number(length)? as usize)?), number(line)?))
}
