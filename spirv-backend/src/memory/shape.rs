//! Afterwards each root that is accessed has one representation, which every access fits: its declared type if
//! that can be proved, and otherwise an array of words.

use spirv::{MemorySemantics, Op as S, StorageClass};

use super::layout::{Rules, block_of, expressible};
use super::linear::{Offsets, trusted_alignment};
use super::place::storage_of;
use super::{decorations, path, texels};
use crate::Options;
use crate::diagnostic::{Fallible, excess, fault};
use crate::ir::{
    AccessOperands, Action, Bits, Builder, Cfg, Context, Family, Function, Ordering, Piece, Representation, RootId,
    RootKind, Type, Unit, Value,
};
use crate::limits::{MAX_ELEMENTS, MAX_OBJECT_BYTES};
use crate::options::SCALAR_BLOCK_LAYOUT;
use crate::reflection::{DataType, Member, Scalar};

/// A uniform buffer of unknown size is declared with the most that Direct3D has, and that common devices allow.
const OPEN_UNIFORM_BYTES: u32 = 1 << 16;

pub fn choose_representations(cx: &mut Context, units: &mut [Unit], options: &Options) -> Fallible {
    let communicates = survey(cx, units, options)?;
    let mut unaccessed: Vec<_> = cx.root_ids().filter(|&root| cx[root].kind == RootKind::Passed).collect();
    unaccessed.extend(units.iter().flat_map(|unit| unit.promised_outputs(cx)));
    for root in unaccessed {
        let at = cx[root].at;
        representation(cx, root, options).map_err(|fault| fault.at(at))?;
    }
    cx.root_ids().try_for_each(|root| settle(cx, root).map_err(|fault| fault.at(cx[root].at)))?;
    decorations::decorate(cx, communicates);
    Ok(())
}

/// Tries each access on its root. Returns whether invocations order their accesses to buffers and images.
fn survey(cx: &mut Context, units: &mut [Unit], options: &Options) -> Fallible<bool> {
    let mut communicates = false;
    for unit in units {
        let b = &mut Builder::new(cx, &mut unit.function);
        let order = Cfg::of(b.f).order;
        let offsets = Offsets::of(b, &order);
        for value in b.f.insts_in(&order) {
            let op = b.f[value].op;
            b.cx.has_vulkan_memory_model |= b.cx.types.is_cooperative(b.f[value].ty);
            let outcome = if let Some(operands) = b.as_access(value) {
                let access = operands.access;
                communicates |= access.volatile || access.ordering.is_some_and(|order| order != Ordering::Relaxed);
                try_access(b, &offsets, operands, options)
            } else if matches!(op.family(), Family::ControlBarrier | Family::MemoryBarrier) {
                let device = (MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY).bits();
                let semantics = b.f.operands(value).last().and_then(|&bits| b.number(bits));
                communicates |= semantics.is_none_or(|bits| bits as u32 & device != 0);
                Ok(())
            } else {
                note_other_use(b, value, options)
            };
            outcome.map_err(|fault| fault.at(b.f[value].at))?;
        }
    }
    Ok(communicates)
}

fn note_other_use(b: &mut Builder, value: Value, options: &Options) -> Fallible {
    let op = b.f[value].op;
    for &position in op.base_positions() {
        let Some(root) = b.root_of(b.f.operands(value)[position]) else { continue };
        let chosen = representation(b.cx, storage_of(b, root).0, options)?;
        chosen.written |= matches!(op.opcode(), Some(S::ImageWrite | S::CooperativeMatrixStoreKHR));
        chosen.read |= op.family() == Family::TexelRead;
        chosen.sampled |= op.family().takes_sampler();
        chosen.compared |= op.opcode().is_some_and(compares_depth);
        chosen.words |= op.family() == Family::CooperativeAccess;
    }
    Ok(())
}

fn compares_depth(opcode: S) -> bool {
    crate::grammar::of(opcode).name.contains("Dref")
}

/// A root starts out typed, if its type allows.
fn representation<'a>(cx: &'a mut Context, root: RootId, options: &Options) -> Fallible<&'a mut Representation> {
    let start =
        if cx[root].representation.is_some() { Representation::default() } else { first_choice(cx, root, options)? };
    Ok(cx[root].representation.get_or_insert(start))
}

fn first_choice(cx: &Context, root: RootId, options: &Options) -> Fallible<Representation> {
    let root = &cx[root];
    let Some(declared) = &root.data else { return Ok(Representation::default()) };
    let has_bytes = declared.holds(Type::I8) && !root.holds_booleans();
    if root.kind == RootKind::Descriptor(None) {
        let fault = fault!("this constant buffer is never bound");
        return Err(fault.help("store its handle to the global that `!hlsl.cbs` lists"));
    } else if root.is_stage_variable() && (has_bytes || declared.size() == 0) {
        let what = if cx.is_rust { root.name.clone() } else { cx.types.show(root.ty) };
        return Err(fault!("`{what}` cannot pass between stages").help("use numbers of 16, 32 or 64 bits"));
    }
    let must_be_words = match root.kind {
        RootKind::Passed | RootKind::Arena => true,
        // WGSL has no constant that is a NaN or infinite.
        _ if cx.platform.is_wgpu() && root.initial.is_some() && !root.is_stage_variable() => {
            declared.holds_any(|scalar| scalar.ty().is_float())
        }
        _ if root.is_payload() => has_bytes || declared.holds(Type::int(16)),
        _ => options.force_words && !root.is_stage_variable(),
    };
    let data = expressible(cx, root).filter(|_| !must_be_words);
    let mut start =
        Representation { words: data.is_none(), written: root.crosses_modules(), ..Representation::default() };
    if let Some(data) = data.as_ref().filter(|_| root.is_laid_out()) {
        let rules = if root.class == StorageClass::Uniform { Rules::Uniform } else { Rules::Storage };
        start.scalar_layout = !rules.allow(data, 0);
        start.words = start.scalar_layout && !(options.allows(SCALAR_BLOCK_LAYOUT) && Rules::Scalar.allow(data, 0));
        if cx.platform.is_wgpu() {
            let is_barred_from_immediates =
                data.any(&|part| matches!(part, DataType::Array { .. })) || data.holds(Type::F16);
            start.words =
                !rules.are_implied(data) || root.class == StorageClass::PushConstant && is_barred_from_immediates;
        }
    }
    Ok(Representation { data, ..start })
}

fn try_access(b: &mut Builder, offsets: &Offsets, operands: AccessOperands, options: &Options) -> Fallible {
    let AccessOperands { access, pointer, ty, .. } = operands;
    let offset = pointer.offset;
    let Some((root, member)) = b.root_of(pointer.base).map(|root| storage_of(b, root)) else { return Ok(()) };
    if b.cx[root].kind == RootKind::Passed {
        cover(b, root, offset, u64::from(access.bytes) * u64::from(ty.count()))?;
    }
    let shares_a_word = access.writes() && b.cx[root].is_shared() && {
        let offset = offsets.analyse(b, offset, trusted_alignment(access, false));
        offset.step() % 4 != 0 || offset.remainder(4) != 0 || !(u32::from(access.bytes) * ty.count()).is_multiple_of(4)
    };
    let offset = offsets.analyse(b, offset, trusted_alignment(access, true));
    // In WGSL a lane of a vector cannot be atomic.
    let needs_words = b.cx.platform.is_wgpu()
        && access.ordering.is_some()
        && b.cx[root].data.as_ref().is_some_and(|data| data.any(&|part| matches!(part, DataType::Vector(..))));
    let keeps_its_type = b.cx[root].keeps_its_type();
    let image = b.cx.types.image(b.cx[root].ty);
    let fills_texel = image
        .is_some_and(|image| offset.terms.is_empty() && offset.constant == 0 && texels::is_covered(&image, access, ty));
    let chosen = representation(b.cx, root, options)?;
    chosen.written |= access.writes();
    chosen.read |= access.action != Action::Store || access.ordering.is_some() || !fills_texel;
    chosen.volatile |= access.volatile && image.is_some();
    chosen.shared_words |= shares_a_word;
    chosen.words |= needs_words;
    if let Some(data) = chosen.data.as_ref().filter(|_| !chosen.words && !keeps_its_type) {
        chosen.words = path::routes(data, member, access, ty, &offset).is_none();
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
    let variable = &cx[root];
    let size = cx[root].size().max(1);
    let words = match variable.class {
        StorageClass::StorageBuffer => DataType::run(WORD, None),
        StorageClass::PushConstant if cx.platform.is_wgpu() => {
            let word = |offset| Member { name: None, offset, data: DataType::Scalar(WORD) };
            return DataType::Struct {
                name: None,
                size: size.next_multiple_of(4),
                members: (0..size).step_by(4).map(word).collect(),
            };
        }
        _ if variable.length.is_some() => DataType::run(WORD, None),
        StorageClass::Uniform => {
            let size =
                if variable.data.as_ref().is_some_and(DataType::is_open_ended) { OPEN_UNIFORM_BYTES } else { size };
            DataType::Array { element: Box::new(DataType::Vector(WORD, 4)), count: Some(size.div_ceil(16)), stride: 16 }
        }
        _ => DataType::run(WORD, Some(size.div_ceil(4))),
    };
    if variable.is_laid_out() { block_of(words) } else { words }
}

fn settle(cx: &mut Context, root: RootId) -> Fallible {
    let Some(mut chosen) = cx[root].representation.take() else { return Ok(()) };
    if chosen.words && cx[root].data.is_some() {
        chosen.data = Some(words_of(cx, root));
        chosen.scalar_layout = false;
    }
    if let (Some(pieces), Some(data)) = (cx[root].initial.clone(), &chosen.data) {
        chosen.initial = Some(encode(cx, &pieces, data)?);
    }
    if cx[root].class == StorageClass::Workgroup && chosen.initial.as_ref().is_some_and(|pieces| !pieces.is_empty()) {
        return Err(fault!("Vulkan can only initialise workgroup memory to zero")
            .help("store the values, and then use a barrier"));
    }
    cx[root].representation = Some(chosen);
    Ok(())
}

/// The initialiser in the scalars of the representation.
fn encode(cx: &mut Context, pieces: &[Piece], data: &DataType) -> Fallible<Vec<Piece>> {
    let end = pieces.last().map_or(0, |last| last.offset + last.bytes);
    if end > 0
        && data
            .any(&|part| matches!(part, DataType::Array { count: Some(count), .. } if u64::from(*count) > MAX_ELEMENTS))
    {
        let fault = excess!("an initialised array has more elements than the limit of {MAX_ELEMENTS}");
        return Err(fault.help("move the table into a buffer"));
    }
    let bits = Bits::of_pieces(pieces);
    let mut scratch = Function::default();
    let mut encoded = Vec::new();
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
