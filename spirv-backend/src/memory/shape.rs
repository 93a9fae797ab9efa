//! Afterwards each root that is accessed has one representation, which every access fits: its declared type if
//! that can be proved, and otherwise an array of words.

use spirv::{Decoration, MemorySemantics, Op as S, StorageClass};

use super::layout::{Rules, block_of, expressible};
use super::linear::{Linear, Offsets};
use super::resolve::root_of;
use super::{path, shadow};
use crate::Options;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{
    Access, Bits, Builder, Cfg, Context, Function, Op, Ordering, Piece, Representation, RootId, RootKind, Type, Unit,
    Value,
};
use crate::limits::{MAX_ELEMENTS, MAX_OBJECT_BYTES};
use crate::options::SCALAR_BLOCK_LAYOUT;
use crate::reflection::{DataType, Scalar};

pub fn choose_representations(cx: &mut Context, units: &mut [Unit], options: &Options) -> Fallible {
    let mut communicates = survey(cx, units, options)?;
    let ids = |cx: &Context| (0..cx.roots.len() as u32).map(RootId);
    let misfits =
        |&root: &RootId| cx[root].is_stage_variable() && cx[root].representation.as_ref().is_some_and(|own| own.words);
    let shadowed: Vec<_> = ids(cx).filter(misfits).collect();
    if !shadowed.is_empty() {
        units.iter_mut().try_for_each(|unit| shadow::shadow(&mut Builder::new(cx, &mut unit.function), &shadowed))?;
        cx.roots.iter_mut().for_each(|root| root.representation = None);
        communicates = survey(cx, units, options)?;
    }
    for root in ids(cx) {
        if cx[root].kind == RootKind::Passed {
            representation(cx, root, options)?;
        }
    }
    ids(cx).try_for_each(|root| settle(cx, root, communicates).map_err(|fault| fault.at(cx[root].at)))
}

/// The root that holds a root's bytes, and the offset of the member that it is there.
pub fn storage_of(cx: &Context, root: RootId) -> (RootId, Option<u32>) {
    if let RootKind::Member { of, offset } = cx[root].kind { (of, Some(offset)) } else { (root, None) }
}

/// Front ends claim a vector's or a `double`'s whole alignment for byte-addressed buffers, which only promise a word's.
pub fn trusted_alignment(access: Access, typed: bool) -> u32 {
    access.align().min(if typed { access.bytes.into() } else { 4 })
}

/// The routes of an access through a typed root.
pub fn typed_routes(
    data: &DataType,
    member: Option<u32>,
    access: Access,
    ty: Type,
    offset: &Linear,
) -> Option<Vec<path::Route>> {
    // Vulkan's atomics on anything else are optional features.
    let is_atomic_type = |route: &path::Route| matches!(route.1, Type::I32 | Type::I64);
    path::routes(data, member, offset, access.bytes.into(), ty.count())
        .filter(|routes| access.ordering.is_none() || routes.iter().all(is_atomic_type))
}

/// Tries each access on its root. Returns whether invocations order their accesses to buffers and images.
fn survey(cx: &mut Context, units: &mut [Unit], options: &Options) -> Fallible<bool> {
    let mut communicates = false;
    for unit in units {
        let b = &mut Builder::new(cx, &mut unit.function);
        let order = Cfg::of(b.f).order;
        let offsets = Offsets::of(b, &order);
        for value in b.f.insts_in(&order) {
            let (op, operands) = (b.f[value].op, b.f.operands(value));
            match op {
                Op::Spirv(S::ControlBarrier | S::MemoryBarrier) | Op::Raw(S::ControlBarrier | S::MemoryBarrier) => {
                    let device = (MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY).bits();
                    communicates |=
                        operands.last().and_then(|&bits| b.number(bits)).is_none_or(|bits| bits as u32 & device != 0);
                }
                Op::Access(access) => {
                    communicates |= access.volatile || access.ordering.is_some_and(|order| order != Ordering::Relaxed);
                    try_access(b, &offsets, value, access, options).map_err(|fault| fault.at(b.f[value].at))?;
                }
                Op::Image(..) | Op::Length(_) => {
                    for root in operands.iter().take(2).filter_map(|&base| root_of(b, base)).collect::<Vec<_>>() {
                        representation(b.cx, root, options)?.written |= matches!(op, Op::Image(S::ImageWrite, _));
                    }
                }
                _ => {}
            }
        }
    }
    Ok(communicates)
}

/// A root starts out typed, if its type allows.
fn representation<'a>(cx: &'a mut Context, root: RootId, options: &Options) -> Fallible<&'a mut Representation> {
    let (own, mut start) = (&cx[root], Representation::default());
    if own.representation.is_none() && own.data.is_some() {
        if own.kind == RootKind::Descriptor(None) {
            return Err(fault!("this constant buffer is never bound")
                .help("store its handle to the global that `!hlsl.cbs` lists"));
        } else if own.is_stage_variable()
            && own.data.as_ref().is_some_and(|data| data.holds(Scalar::Int(8)) || data.size() == 0)
        {
            return Err(fault!("`{}` cannot pass between stages", cx.types.show(own.ty))
                .help("use numbers of 16, 32 or 64 bits"));
        }
        let must_be_words = options.force_words && !own.is_stage_variable() || own.kind == RootKind::Passed;
        (start.data, start.written) = (expressible(cx, own).filter(|_| !must_be_words), own.crosses_modules());
        if let Some(data) = start.data.as_ref().filter(|_| own.is_laid_out()) {
            start.scalar_layout =
                !if own.class == StorageClass::Uniform { Rules::Uniform } else { Rules::Storage }.allow(data, 0);
            start.words = start.scalar_layout && !(options.allows(SCALAR_BLOCK_LAYOUT) && Rules::Scalar.allow(data, 0));
        }
        start.words |= start.data.is_none();
    }
    Ok(cx[root].representation.get_or_insert(start))
}

pub fn accessed_type(b: &Builder, value: Value) -> Type {
    b.ty(*b.f.operands(value).get(2).unwrap_or(&value))
}

fn try_access(b: &mut Builder, offsets: &Offsets, value: Value, access: Access, options: &Options) -> Fallible {
    let (&[base, offset, ..], ty) = (b.f.operands(value), accessed_type(b, value)) else { return Ok(()) };
    let Some((root, member)) = root_of(b, base).map(|root| storage_of(b.cx, root)) else { return Ok(()) };
    if b.cx[root].kind == RootKind::Passed {
        cover(b, root, offset, u64::from(access.bytes) * u64::from(ty.count()))?;
    }
    let shares_a_word = access.writes() && b.cx[root].is_shared() && {
        let offset = offsets.analyse(b, offset, trusted_alignment(access, false));
        offset.step() % 4 != 0 || offset.remainder(4) != 0 || !(u32::from(access.bytes) * ty.count()).is_multiple_of(4)
    };
    let offset = offsets.analyse(b, offset, trusted_alignment(access, true));
    let own = representation(b.cx, root, options)?;
    own.written |= access.writes();
    own.shared_words |= shares_a_word;
    if let Some(data) = own.data.as_ref().filter(|_| !own.words) {
        own.words = typed_routes(data, member, access, ty, &offset).is_none();
    }
    Ok(())
}

/// A parameter points to at least the bytes that its attributes promise, and to all that lie at constant offsets.
fn cover(b: &mut Builder, root: RootId, offset: Value, bytes: u64) -> Fallible {
    let end = match b.number(offset) {
        Some(start) => start + bytes,
        None if b.cx.types.size(b.cx[root].ty) > 0 => return Ok(()),
        None => u64::MAX,
    };
    if end > MAX_OBJECT_BYTES {
        let fault = fault!("this access leaves it open how many bytes the exported function's parameter points to");
        return Err(
            fault.help("point to the object's start, and give the parameter `dereferenceable`, `sret` or `byval`")
        );
    } else if end > b.cx[root].size().into() {
        b.cx[root].data = Some(DataType::run(Scalar::Int(8), Some(end as u32)));
    }
    Ok(())
}

fn words_of(cx: &Context, root: RootId) -> DataType {
    const WORD: Scalar = Scalar::Int(32);
    let (own, size) = (&cx[root], cx[root].size().max(1));
    let words = match own.class {
        StorageClass::StorageBuffer => DataType::run(WORD, None),
        StorageClass::Uniform => {
            // The most that a device need allow, for a buffer of unknown size.
            let size = if own.data.as_ref().is_some_and(DataType::is_open_ended) { 1 << 14 } else { size };
            DataType::Array { element: Box::new(DataType::Vector(WORD, 4)), count: Some(size.div_ceil(16)), stride: 16 }
        }
        _ => DataType::run(WORD, Some(size.div_ceil(4))),
    };
    if own.is_laid_out() { block_of(words) } else { words }
}

fn settle(cx: &mut Context, root: RootId, communicates: bool) -> Fallible {
    let Some(mut own) = cx[root].representation.take() else { return Ok(()) };
    if own.words {
        (own.data, own.scalar_layout) = (Some(words_of(cx, root)), false);
    }
    if let (Some(pieces), Some(data)) = (cx[root].initial.clone(), &own.data) {
        own.initial = Some(encode(cx, &pieces, data)?);
    }
    let is_storage = cx[root].class == StorageClass::StorageBuffer
        || cx.types.image(cx[root].ty).is_some_and(|image| image.is_storage());
    if is_storage && cx[root].read_only && !own.written {
        cx[root].decorate(Decoration::NonWritable, &[]);
    } else if is_storage && communicates {
        cx[root].decorate(Decoration::Coherent, &[]);
    } else if cx[root].class == StorageClass::Workgroup && own.initial.as_ref().is_some_and(|pieces| !pieces.is_empty())
    {
        return Err(fault!("Vulkan can only initialise workgroup memory to zero")
            .help("store the values, and then use a barrier"));
    }
    cx[root].representation = Some(own);
    Ok(())
}

/// The initialiser in the scalars of the representation.
fn encode(cx: &mut Context, pieces: &[Piece], data: &DataType) -> Fallible<Vec<Piece>> {
    let end = pieces.last().map_or(0, |last| last.offset + last.bytes);
    if end > 0
        && data
            .any(&|part| matches!(part, DataType::Array { count: Some(count), .. } if u64::from(*count) > MAX_ELEMENTS))
    {
        let fault = fault!("an initialised array has more elements than the limit of {MAX_ELEMENTS}");
        return Err(fault.help("move the table into a buffer"));
    }
    let (bits, mut scratch, mut encoded) = (Bits::of_pieces(pieces), Function::default(), Vec::new());
    let b = &mut Builder::new(cx, &mut scratch);
    data.each_leaf(0, &(0..end.into()), &mut |start, scalar, lanes| {
        for offset in (0..lanes).map(|lane| start as u32 + lane * scalar.size()) {
            let value = bits.read(b, 8 * offset, 8 * scalar.size(), scalar.ty());
            encoded.extend((b.number(value) != Some(0)).then_some(Piece { offset, bytes: scalar.size(), value }));
        }
    });
    if encoded.iter().any(|piece| !piece.value.is_constant()) {
        return Err(fault!("a pointer in an initialiser must be aligned to four bytes"));
    }
    Ok(encoded)
}
