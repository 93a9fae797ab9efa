//! Types as debug info describes them, with the names and the signs that LLVM's own types lack.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fallible, excess, fault};
use crate::ir::Context;
use crate::limits::{MAX_ELEMENTS, MAX_NESTING, MAX_OBJECT_BYTES};
use crate::link::Program;
use crate::parse::debug_info::DebugNode;
use crate::reflection::{DataType, Member, Scalar};

pub fn type_of_variable(node: DebugNode) -> Option<DebugNode> {
    node.node("var")?.node("type")
}

/// Whether the type is a signed integer, or a vector or an array of them.
pub fn is_signed(node: DebugNode) -> bool {
    layout(node).is_ok_and(|data| data.is_some_and(|data| data.holds_any(|scalar| matches!(scalar, Scalar::Signed(_)))))
}

/// Whether the type is `bool`, or an array of it.
pub fn is_boolean(node: DebugNode) -> bool {
    let mut bases = std::iter::successors(Some(node), |node| node.node("baseType")).take(MAX_NESTING as usize);
    bases.any(|node| node.text("encoding") == "DW_ATE_boolean")
}

/// The layout of a type, unless it has no bytes.
pub fn layout(node: DebugNode) -> Fallible<Option<DataType>> {
    Walk { budget: MAX_ELEMENTS }.layout(node, 0)
}

/// The members of a struct that take up room in it.
pub fn members(node: DebugNode) -> impl Iterator<Item = DebugNode> {
    let is_member =
        |member: &DebugNode| member.text("tag") == "DW_TAG_member" && !member.has_flag("DIFlagStaticMember");
    node.list("elements").flatten().filter(is_member)
}

/// In bytes, with the padding at its end.
pub fn size(node: DebugNode) -> u32 {
    let mut aliases = std::iter::successors(Some(node), |node| node.node("baseType")).take(MAX_NESTING as usize);
    let bits = aliases.find_map(|node| node.number("size")).unwrap_or(0);
    (bits / 8).min(MAX_OBJECT_BYTES) as u32
}

/// Bytes whose meaning varies, as those of an enum or a union do.
fn opaque(node: DebugNode) -> Option<DataType> {
    let bytes = size(node);
    let is_word_aligned = bytes.is_multiple_of(4) && node.number("align").is_none_or(|bits| bits >= 32);
    let unit = if is_word_aligned { 4 } else { 1 };
    (bytes > 0).then(|| DataType::run(Scalar::Int(8 * unit), Some(bytes / unit)))
}

struct Walk {
    /// How many more types may be visited. A few lines can describe a vast tree.
    budget: u64,
}

impl Walk {
    fn layout(&mut self, node: DebugNode, depth: u32) -> Fallible<Option<DataType>> {
        if self.budget == 0 || depth > 2 * MAX_NESTING {
            return Err(excess!("a type has more members than the limit of {MAX_ELEMENTS}, or nests too deeply"));
        }
        self.budget -= 1;
        match (node.kind, &*node.text("tag")) {
            ("DIBasicType", _) => number(node),
            (_, "DW_TAG_pointer_type" | "DW_TAG_reference_type") => {
                let fault = fault!("a shader's interface cannot hold a pointer, such as `{}`", node.text("name"));
                Err(fault.help("hold an index, or a device address"))
            }
            (_, "DW_TAG_array_type") => self.array(node, depth),
            (_, "DW_TAG_structure_type" | "DW_TAG_class_type" | "DW_TAG_union_type" | "DW_TAG_variant_part") => {
                self.structure(node, depth)
            }
            _ => self.base(node, depth),
        }
    }

    fn base(&mut self, node: DebugNode, depth: u32) -> Fallible<Option<DataType>> {
        node.node("baseType").map_or(Ok(None), |base| self.layout(base, depth + 1))
    }

    fn array(&mut self, node: DebugNode, depth: u32) -> Fallible<Option<DataType>> {
        let (Some(mut data), Some(element)) = (self.base(node, depth)?, node.node("baseType")) else { return Ok(None) };
        let mut stride = size(element).max(data.size());
        let counts: Vec<_> = node.list("elements").flatten().map(|range| range.number("count").unwrap_or(0)).collect();
        for count in counts.into_iter().rev() {
            let bytes = u64::from(stride).saturating_mul(count);
            data = match data {
                _ if count == 0 => return Ok(None),
                _ if bytes > MAX_OBJECT_BYTES => return Err(excess!("an array is larger than the limit on objects")),
                DataType::Scalar(scalar) if node.has_flag("DIFlagVector") && count > 1 => {
                    DataType::Vector(scalar, count as u32)
                }
                element => DataType::Array { element: Box::new(element), count: Some(count as u32), stride },
            };
            stride = bytes as u32;
        }
        Ok(Some(data))
    }

    fn structure(&mut self, node: DebugNode, depth: u32) -> Fallible<Option<DataType>> {
        let mut found = Vec::new();
        for member in members(node) {
            let name = Some(member.text("name").into_owned());
            let offset = (member.number("offset").unwrap_or(0) / 8).min(MAX_OBJECT_BYTES) as u32;
            found.extend(self.base(member, depth)?.map(|data| Member { name, offset, data }));
        }
        found.sort_by_key(|member| member.offset);
        let variants = node.list("elements").flatten().find(|part| part.text("tag") == "DW_TAG_variant_part");
        variants.map(|variants| self.layout(variants, depth + 1)).transpose()?;
        let end = |member: &Member| member.offset + member.data.size();
        let overlaps = found.windows(2).any(|pair| end(&pair[0]) > pair[1].offset);
        if variants.is_some() || overlaps || found.last().is_some_and(|last| end(last) > size(node)) {
            return Ok(opaque(node));
        }
        // Such as `MaybeUninit`, `Cell` and `Wrapping`.
        let is_wrapper = || node.scopes().last().is_some_and(|outermost| outermost.text("name") == "core");
        if found.len() <= 1 && (found.is_empty() || is_wrapper()) {
            return Ok(found.pop().map(|only| only.data));
        }
        let name = node.text("name");
        let name = name.split('<').next().filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let structure = || DataType::Struct { name: name.map(String::from), size: size(node), members: found.clone() };
        Ok(Some(vector(&found).unwrap_or_else(structure)))
    }
}

fn number(node: DebugNode) -> Fallible<Option<DataType>> {
    let name = node.text("name");
    if matches!(&*name, "usize" | "isize") {
        let fault =
            fault!("a shader's interface cannot hold `{name}`, whose size differs between the host and the device");
        return Err(fault.help("use `u32` or `i32`"));
    }
    let scalar = match (&*node.text("encoding"), 8 * size(node)) {
        ("DW_ATE_float", bits @ (16 | 32 | 64)) => Scalar::Float(bits),
        ("DW_ATE_signed" | "DW_ATE_signed_char", bits @ (8 | 16 | 32 | 64)) => Scalar::Signed(bits),
        (_, bits @ (8 | 16 | 32 | 64)) => Scalar::Int(bits),
        _ => return Ok(opaque(node)),
    };
    Ok(Some(DataType::Scalar(scalar)))
}

/// Members `x`, `y` and perhaps `z` and `w`, of one number type and with no gaps.
fn vector(members: &[Member]) -> Option<DataType> {
    let DataType::Scalar(scalar) = members.first()?.data else { return None };
    let is_lane = |(lane, (member, name)): (u32, (&Member, &str))| {
        member.name.as_deref() == Some(name) && member.offset == lane * scalar.size() && member.data == members[0].data
    };
    let is_vector = matches!(members.len(), 2..=4) && (0..).zip(members.iter().zip(["x", "y", "z", "w"])).all(is_lane);
    is_vector.then_some(DataType::Vector(scalar, members.len() as u32))
}

/// All that is no struct within the parameters or the result of a function, in order.
pub fn signature_leaves(program: &Program, function: &str, of_result: bool) -> Vec<DataType> {
    fn flatten(data: DataType) -> Vec<DataType> {
        match data {
            DataType::Struct { members, .. } => members.into_iter().flat_map(|member| flatten(member.data)).collect(),
            leaf => vec![leaf],
        }
    }
    let described = program.own_debug_nodes().find(|node| node.kind == "DISubprogram" && node.text("name") == function);
    let types = described.and_then(|node| node.node("type")).into_iter().flat_map(|node| node.list("types"));
    let wanted = types.enumerate().filter(|(place, _)| (*place == 0) == of_result).filter_map(|(_, node)| node);
    wanted.filter_map(|node| layout(node).ok().flatten()).flat_map(flatten).collect()
}

/// Gives the contents of buffers and push constants the names and signs that debug info has for them.
pub fn name_members(program: &Program, cx: &mut Context) {
    if cx.is_rust {
        return;
    }
    let mut structs = FxHashMap::default();
    let mut variables = FxHashMap::default();
    for node in program.own_debug_nodes() {
        match node.kind {
            "DICompositeType" if members(node).next().is_some() => _ = structs.entry(node.text("name")).or_insert(node),
            "DIGlobalVariable" => variables.extend(node.node("type").map(|ty| (node.text("name"), ty))),
            _ => {}
        }
    }
    let described = |node: Option<&DebugNode>| layout(*node?).ok().flatten();
    let of_struct = |name: &str| described(structs.get(name.rsplit("::").next()?));
    for root in cx.roots.iter_mut().filter(|root| root.is_bound()) {
        let Some(data) = &mut root.data else { continue };
        // A structured buffer's element is its template's argument, and a constant buffer's members are variables.
        let argument = variables.get(&*root.name).and_then(|ty| ty.list("templateParams").next()??.node("type"));
        match data {
            DataType::Array { element, .. } => overlay(element, described(argument.as_ref()).as_ref(), &of_struct),
            DataType::Struct { members, .. } => {
                for member in members {
                    let variable = member.name.as_deref().and_then(|name| variables.get(name));
                    overlay(&mut member.data, described(variable).as_ref(), &of_struct);
                }
            }
            _ => {}
        }
        overlay(data, None, &of_struct);
    }
}

/// Copies names and signs. A constant buffer has offsets of its own, so members that are as many match by order.
fn overlay(data: &mut DataType, described: Option<&DataType>, of_struct: &dyn Fn(&str) -> Option<DataType>) {
    match (data, described) {
        (DataType::Scalar(scalar) | DataType::Vector(scalar, _), Some(described)) => {
            if let (Scalar::Int(bits), Some((Scalar::Signed(same), _))) = (*scalar, described.innermost_lanes())
                && bits == same
            {
                *scalar = Scalar::Signed(bits);
            }
        }
        (DataType::Array { element, .. }, Some(DataType::Array { element: inner, .. })) => {
            overlay(element, Some(inner), of_struct);
        }
        (DataType::Array { element, .. }, _) => overlay(element, described, of_struct),
        (DataType::Struct { name, members, .. }, _) => {
            let described = described.cloned().or_else(|| of_struct(name.as_deref()?));
            let twins = match described {
                Some(DataType::Struct { members, .. }) => members,
                Some(DataType::Vector(scalar, lanes)) => {
                    let lane = |(lane, name): (u32, &str)| Member {
                        name: Some(name.into()),
                        offset: lane * scalar.size(),
                        data: DataType::Scalar(scalar),
                    };
                    (0..lanes).zip(["x", "y", "z", "w"]).map(lane).collect()
                }
                _ => Vec::new(),
            };
            let by_order = twins.len() == members.len();
            for (place, member) in members.iter_mut().enumerate() {
                let twin =
                    if by_order { twins.get(place) } else { twins.iter().find(|twin| twin.offset == member.offset) };
                member.name = member.name.take().or_else(|| twin?.name.clone());
                overlay(&mut member.data, twin.map(|twin| &twin.data), of_struct);
            }
        }
        _ => {}
    }
}
