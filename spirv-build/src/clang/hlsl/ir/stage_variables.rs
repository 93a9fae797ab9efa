//! Gives a stage's inputs and outputs the decorations that their declarations ask for.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::text::{global_name, node, rename_globals, split_list};
use crate::clang::Stage;
use crate::clang::hlsl::{Declaration, Facts, SEMANTIC_PREFIX, Shape};

/// SPIR-V's decorations.
const BUILT_IN: u32 = 11;
const LOCATION: u32 = 30;
const INDEX: u32 = 32;

/// SPIR-V's execution modes.
const EARLY_FRAGMENT_TESTS: u32 = 9;
const DEPTH_GREATER: u32 = 14;
const DEPTH_LESS: u32 = 15;

/// Above any number that clang gives a metadata node.
const FIRST_FREE_NODE: usize = 1 << 30;

struct BuiltIn {
    /// A semantic, or an argument of `vk::builtin`.
    name: &'static str,
    /// SPIR-V's number for it as an input, and as an output.
    input: Option<u32>,
    output: Option<u32>,
    /// Whether Vulkan has an array where HLSL has a scalar or a vector.
    is_array: bool,
    mode: Option<u32>,
}

impl BuiltIn {
    const fn new(name: &'static str, input: Option<u32>, output: Option<u32>) -> Self {
        Self { name, input, output, is_array: false, mode: None }
    }

    const fn input(name: &'static str, number: u32) -> Self {
        Self::new(name, Some(number), None)
    }

    const fn output(name: &'static str, number: u32) -> Self {
        Self::new(name, None, Some(number))
    }

    const fn either(name: &'static str, number: u32) -> Self {
        Self::new(name, Some(number), Some(number))
    }
}

const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("SV_Position", Some(15), Some(0)),
    BuiltIn { is_array: true, ..BuiltIn::either("SV_ClipDistance", 3) },
    BuiltIn { is_array: true, ..BuiltIn::either("SV_CullDistance", 4) },
    BuiltIn { is_array: true, ..BuiltIn::either("SV_Coverage", 20) },
    BuiltIn::input("SV_PrimitiveID", 7),
    BuiltIn::either("SV_RenderTargetArrayIndex", 9),
    BuiltIn::either("SV_ViewportArrayIndex", 10),
    BuiltIn::input("SV_IsFrontFace", 17),
    BuiltIn::input("SV_SampleIndex", 18),
    BuiltIn::output("SV_Depth", 22),
    BuiltIn { mode: Some(DEPTH_GREATER), ..BuiltIn::output("SV_DepthGreaterEqual", 22) },
    BuiltIn { mode: Some(DEPTH_LESS), ..BuiltIn::output("SV_DepthLessEqual", 22) },
    BuiltIn::input("SV_InstanceID", 43),
    BuiltIn::input("SV_StartVertexLocation", 4424),
    BuiltIn::input("SV_StartInstanceLocation", 4425),
    BuiltIn::input("SV_ViewID", 4440),
    BuiltIn::new("SV_ShadingRate", Some(4444), Some(4432)),
    BuiltIn::output("SV_StencilRef", 5014),
    BuiltIn::output("PointSize", 1),
    BuiltIn::input("HelperInvocation", 23),
    BuiltIn::input("BaseVertex", 4424),
    BuiltIn::input("BaseInstance", 4425),
    BuiltIn::input("DrawIndex", 4426),
    BuiltIn::input("DeviceIndex", 4438),
];

/// The line that declares a stage variable, in pieces.
struct Variable<'a> {
    name: &'a str,
    /// From the name up to the type.
    linkage: &'a str,
    ty: &'a str,
    is_input: bool,
}

impl<'a> Variable<'a> {
    /// Leaves out the built-ins that clang knows.
    fn parse(line: &'a str, ir: &str) -> Option<Self> {
        let name = global_name(line)?;
        let (declaration, list) = line[name.len() + 1..].split_once(", !spirv.Decorations ")?;
        let keyword = [" constant ", " global "].into_iter().find(|keyword| declaration.contains(keyword))?;
        let (linkage, ty) = declaration.split_at(declaration.find(keyword)? + keyword.len());
        let definition = |name: &str| node(ir, name)?.strip_prefix("!{")?.strip_suffix('}');
        let has_location = definition(definition(list)?)?.starts_with(&format!("i32 {LOCATION},"));
        has_location.then_some(Self { name, linkage, ty, is_input: linkage.contains("addrspace(7)") })
    }

    /// The index of its declaration, and how far the semantic's index has counted on within a struct.
    fn origin(&self) -> Option<(usize, u32)> {
        let (declaration, rest) = self.name.strip_prefix(SEMANTIC_PREFIX)?.split_once('_')?;
        Some((declaration.parse().ok()?, rest.split('.').next()?.parse().ok()?))
    }

    /// A matrix takes a location for each row. clang has it as one vector, or as an array of them.
    fn type_as_rows(&self, Shape { rows, columns }: Shape) -> Option<String> {
        (self.ty.matches('[').count() <= 1).then(|| format!("[{rows} x <{columns} x {}>]", lane_of(self.ty)))
    }

    fn type_as_array(&self) -> String {
        match self.ty.trim_matches(['<', '>']) {
            array if array.starts_with('[') => self.ty.to_owned(),
            vector if vector.contains(" x ") => format!("[{vector}]"),
            scalar => format!("[1 x {scalar}]"),
        }
    }
}

/// The inputs, or the outputs.
#[derive(Default)]
struct Side {
    next_location: u32,
    /// A variable with a location of its own, and one without.
    placed: Option<String>,
    unplaced: Option<String>,
    built_ins: HashSet<u32>,
}

struct Decorator<'a> {
    facts: &'a Facts,
    inputs: Side,
    outputs: Side,
    modes: Vec<u32>,
}

pub(super) fn decorate(ir: &str, facts: &Facts) -> Result<String, String> {
    let modes = Vec::from_iter(facts.has_early_tests.then_some(EARLY_FRAGMENT_TESTS));
    let mut decorator = Decorator { facts, inputs: Side::default(), outputs: Side::default(), modes };
    let mut taken_names: HashSet<String> = ir.lines().filter_map(global_name).map(String::from).collect();
    let mut new_names = HashMap::new();
    let mut matrices = HashMap::new();
    let mut text = String::with_capacity(ir.len());
    for line in ir.lines() {
        let Some(variable) = Variable::parse(line, ir) else {
            let _ = writeln!(text, "{}", transposing(line, &matrices).as_deref().unwrap_or(line));
            continue;
        };
        let declaration = decorator.declaration_of(&variable);
        let _ = writeln!(text, "{}", decorator.line(&variable, &declaration).map_err(|it| format!("error: {it}"))?);
        matrices.extend(declaration.matrix.filter(|_| !facts.is_row_major).map(|shape| (variable.name, shape)));
        if variable.origin().is_some() {
            let name = declaration.name();
            let mut candidates = std::iter::once(name.clone()).chain((1..).map(|number| format!("{name}.{number}")));
            new_names.insert(variable.name, candidates.find(|name| taken_names.insert(name.clone())));
        }
    }
    if let Some(entry_point) = &facts.entry_point {
        for (node, mode) in (FIRST_FREE_NODE..).zip(decorator.modes) {
            let _ =
                writeln!(text, "!spirv.ExecutionMode = !{{!{node}}}\n!{node} = !{{ptr @{entry_point}, i32 {mode}}}");
        }
    }
    Ok(rename_globals(&text, |name| new_names.get(name).cloned().flatten()))
}

fn lane_of(ty: &str) -> &str {
    ty.rsplit(' ').next().unwrap_or_default().trim_end_matches(['>', ']'])
}

fn location_count(ty: &str) -> u32 {
    let lengths = ty.split('[').filter_map(|part| part.split_once(" x ")?.0.parse::<u32>().ok());
    let is_wide = ["<3 x double>", "<4 x double>", "<3 x i64>", "<4 x i64>"].iter().any(|wide| ty.contains(wide));
    lengths.fold(1 + u32::from(is_wide), u32::saturating_mul)
}

/// If the line loads or stores one of these variables, which hold rows, the same for a value that holds columns.
fn transposing(line: &str, matrices: &HashMap<&str, Shape>) -> Option<String> {
    let name = global_name(&line[line.find('@')?..])?;
    let &Shape { rows, columns } = matrices.get(name)?;
    let transpose = |ty: &str, from: &str, to: &str, count: u32, length: u32| {
        let flat = format!("<{} x {}>", count * length, lane_of(ty));
        let lanes: Vec<_> = (0..count * length).map(|at| format!("i32 {}", at % count * length + at / count)).collect();
        format!(
            "%{name}.old = load {flat}, {from}, align 1
            %{name}.new = shufflevector {flat} %{name}.old, {flat} poison, <{} x i32> <{}>
            store {flat} %{name}.new, {to}, align 1",
            lanes.len(),
            lanes.join(", ")
        )
    };
    let copy = format!("ptr %{name}");
    if let Some((result, operands)) = line.split_once(" = load ") {
        let [ty, variable, ..] = split_list(operands)[..] else { return None };
        let transposition = transpose(ty, variable, &copy, rows, columns);
        return Some(format!("%{name} = alloca {ty}\n{transposition}\n{result} = load {ty}, {copy}"));
    }
    let [value, variable, ..] = split_list(line.strip_prefix("  store ")?)[..] else { return None };
    let (ty, _) = value.rsplit_once(' ')?;
    let transposition = transpose(ty, &copy, variable, columns, rows);
    Some(format!("%{name} = alloca {ty}\nstore {value}, {copy}\n{transposition}"))
}

impl Declaration {
    fn name(&self) -> String {
        format!("{}{}", self.semantic, self.semantic_index)
    }
}

impl Decorator<'_> {
    fn side(&mut self, variable: &Variable) -> &mut Side {
        if variable.is_input { &mut self.inputs } else { &mut self.outputs }
    }

    fn declaration_of(&mut self, variable: &Variable) -> Declaration {
        let origin = variable.origin().and_then(|(index, step)| Some((self.facts.declarations.get(index)?, step)));
        let Some((declared, step)) = origin else {
            let semantic = variable.name.split('.').next().unwrap_or_default();
            let stem = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
            let semantic_index = semantic[stem.len()..].parse().unwrap_or(0);
            return Declaration { semantic: stem.to_owned(), semantic_index, ..Declaration::default() };
        };
        // The members of a struct follow the first.
        let location = declared.location.map(|first| if step == 0 { first } else { self.side(variable).next_location });
        Declaration { semantic_index: declared.semantic_index.saturating_add(step), location, ..declared.clone() }
    }

    fn line(&mut self, variable: &Variable, declaration: &Declaration) -> Result<String, String> {
        let refusal = || format!("`{}` is an array of matrices, which cannot pass between stages", declaration.name());
        let mut ty = match declaration.matrix {
            Some(shape) => variable.type_as_rows(shape).ok_or_else(refusal)?,
            None => variable.ty.to_owned(),
        };
        let mut decorations = Vec::new();
        if let Some((built_in, number)) = self.built_in(variable, declaration)? {
            decorations.push(vec![BUILT_IN, number]);
            self.modes.extend(built_in.mode);
            if built_in.is_array {
                ty = variable.type_as_array();
            }
        } else {
            decorations.push(vec![LOCATION, self.location(variable, declaration, location_count(&ty))?]);
            decorations.extend(declaration.blend_index.map(|index| vec![INDEX, index]));
        }
        if variable.is_input == (self.facts.stage == Stage::Fragment) {
            decorations.extend(declaration.interpolation.iter().map(|&decoration| vec![decoration]));
        }
        let node = |words: &Vec<u32>| {
            format!("!{{{}}}", words.iter().map(|word| format!("i32 {word}")).collect::<Vec<_>>().join(", "))
        };
        let nodes = decorations.iter().map(node).collect::<Vec<_>>().join(", ");
        Ok(format!("@{}{}{ty}, !spirv.Decorations !{{{nodes}}}", variable.name, variable.linkage))
    }

    fn built_in(
        &mut self,
        variable: &Variable,
        declaration: &Declaration,
    ) -> Result<Option<(&'static BuiltIn, u32)>, String> {
        let stage = self.facts.stage;
        let name = declaration.built_in.as_ref().unwrap_or(&declaration.semantic);
        let is_attribute = stage == Stage::Vertex && variable.is_input && name.eq_ignore_ascii_case("SV_Position");
        let is_target = stage == Stage::Fragment && !variable.is_input && name.eq_ignore_ascii_case("SV_Target");
        let is_plain = declaration.built_in.is_none() && !name.to_ascii_uppercase().starts_with("SV_");
        if is_plain || is_attribute || is_target {
            return Ok(None);
        }
        let direction = if variable.is_input { "input" } else { "output" };
        let unsupported = || format!("`{name}` is not supported as an {direction} of this stage");
        let built_in = BUILT_INS.iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(unsupported)?;
        let number = if variable.is_input { built_in.input } else { built_in.output }.ok_or_else(unsupported)?;
        if !self.side(variable).built_ins.insert(number) {
            return Err(format!("only one {direction} can be `{name}`"));
        }
        Ok(Some((built_in, number)))
    }

    fn location(&mut self, variable: &Variable, declaration: &Declaration, count: u32) -> Result<u32, String> {
        let is_target = declaration.semantic.eq_ignore_ascii_case("SV_Target");
        let own = declaration.location.or(is_target.then_some(declaration.semantic_index));
        let side = self.side(variable);
        let kind = if own.is_some() { &mut side.placed } else { &mut side.unplaced };
        kind.get_or_insert_with(|| declaration.name());
        if let (Some(placed), Some(unplaced)) = (&side.placed, &side.unplaced) {
            return Err(format!("`{placed}` has a location, so `{unplaced}` needs a `[[vk::location]]` too"));
        }
        let location = own.unwrap_or(side.next_location);
        side.next_location = location.saturating_add(count);
        Ok(location)
    }
}
