//! Test shaders, written tersely, and run under several targets and representations that must all agree.
//!
//! A shader is the body of `@main` in LLVM IR, after `prelude.ll`. These shorthands are expanded, line by line:
//!
//! | shorthand | meaning |
//! |---|---|
//! | `@res.`, `@spv.` | `@llvm.spv.resource.`, `@llvm.spv.` |
//! | `%h = bind T, 2` | a handle of type `T`, from binding 2 of set 0 |
//! | `put T %v` | appends each lane of a value of `i1`, `i32` or `float` to the invocation's row of output |
//! | `put T = instruction` | the same, for the instruction's result |
//! | `@g = input T, Location 1` | a stage variable; also `output`, and other decorations by name or number |

use std::fmt::Write;

use bytemuck::Pod;
use spirv_backend::{Compiled, ErrorKind, Options, Source};

use crate::tools::{compile, target};
use crate::vulkan::{Module, Pass, Resource, Work};

const ROW_WORDS: usize = 256;
const ROWS: usize = 64;

/// One triangle that covers the target.
const FULL_SCREEN: (&str, &str) = (
    "@index = input i32, BuiltIn 42
     @position = output <4 x float>, BuiltIn 0",
    "%index = load i32, ptr addrspace(7) @index
     %right = icmp eq i32 %index, 1
     %below = icmp eq i32 %index, 2
     %x = select i1 %right, float 3.0, float -1.0
     %y = select i1 %below, float 3.0, float -1.0
     %with.x = insertelement <4 x float> <float 0.0, float 0.0, float 0.0, float 1.0>, float %x, i32 0
     %corner = insertelement <4 x float> %with.x, float %y, i32 1
     store <4 x float> %corner, ptr addrspace(8) @position",
);

/// The IR of a compute shader. Its invocations are numbered along x.
pub fn compute_ir(globals: &str, body: &str, [x, y, z]: [u32; 3]) -> String {
    let row = "%row = call i32 @spv.thread.id.i32(i32 0)";
    module("compute", &format!(r#""hlsl.numthreads"="{x},{y},{z}""#), row, globals, body)
}

/// The IR of a vertex shader. It has no rows of output.
pub fn vertex_ir(globals: &str, body: &str) -> String {
    module("vertex", "", "%row = add i32 0, 0", globals, body)
}

/// The IR of a fragment shader, with `@coordinates` for its position. Its pixels are numbered in lines of 2.
pub fn fragment_ir(globals: &str, body: &str) -> String {
    let row = "%centre = load <2 x float>, ptr addrspace(7) @coordinates
               %pixel = fptoui <2 x float> %centre to <2 x i32>
               %x = extractelement <2 x i32> %pixel, i32 0
               %y = extractelement <2 x i32> %pixel, i32 1
               %line = mul i32 %y, 2
               %row = add i32 %line, %x";
    module("pixel", "", row, &format!("@coordinates = input <4 x float>, BuiltIn 15\n{globals}"), body)
}

fn module(stage: &str, attributes: &str, row: &str, globals: &str, body: &str) -> String {
    expand(&format!(
        r#"target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
        target triple = "spirv1.6-unknown-vulkan1.3-{stage}"
        {prelude}
        define internal i32 @row() {{
          {row}
          ret i32 %row
        }}
        {globals}
        define void @main() convergent "hlsl.shader"="{stage}" {attributes} {{
        entry:
          {body}
          ret void
        }}"#,
        prelude = include_str!("prelude.ll"),
    ))
}

/// Replaces the shorthands.
pub fn expand(text: &str) -> String {
    let text = text.replace("@res.", "@llvm.spv.resource.").replace("@spv.", "@llvm.spv.");
    let mut ir = String::new();
    for (number, line) in text.lines().map(str::trim).enumerate() {
        if let Some(rest) = line.strip_prefix("put ") {
            put(&mut ir, &format!("%put.{number}"), rest);
        } else if let Some((handle, rest)) = line.split_once(" = bind ") {
            let (ty, binding) = rest.rsplit_once(", ").unwrap();
            let operands = format!("i32 0, i32 {binding}, i32 1, i32 0, ptr @name");
            _ = writeln!(ir, "{handle} = call {ty} @llvm.spv.resource.handlefrombinding({operands})");
        } else if let Some((global, rest)) = line.split_once(" = input ") {
            stage_variable(&mut ir, global, "addrspace(7) externally_initialized constant", rest);
        } else if let Some((global, rest)) = line.split_once(" = output ") {
            stage_variable(&mut ir, global, "addrspace(8) global", rest);
        } else {
            _ = writeln!(ir, "{line}");
        }
    }
    ir
}

fn put(ir: &mut String, name: &str, rest: &str) {
    let (ty, value) = match rest.split_once(" = ") {
        Some((ty, instruction)) => {
            _ = writeln!(ir, "{name} = {instruction}");
            (ty, name)
        }
        None => rest.rsplit_once(' ').unwrap(),
    };
    if let Some((lanes, scalar)) = ty.trim_matches(['<', '>']).split_once(" x ") {
        for lane in 0..lanes.parse().unwrap() {
            put(ir, &format!("{name}.{lane}"), &format!("{scalar} = extractelement {ty} {value}, i32 {lane}"));
        }
    } else {
        let cast = if ty == "i1" { "zext" } else { "bitcast" };
        _ = writeln!(ir, "{name}.word = {cast} {ty} {value} to i32\ncall void @put(i32 {name}.word)");
    }
}

fn stage_variable(ir: &mut String, global: &str, kind: &str, rest: &str) {
    const DECORATIONS: [(&str, u32); 5] =
        [("BuiltIn", 11), ("NoPerspective", 13), ("Flat", 14), ("Location", 30), ("Component", 31)];
    let (ty, decorations) = rest.split_once(", ").unwrap();
    let numbered =
        DECORATIONS.iter().fold(decorations.to_owned(), |text, (name, number)| text.replace(name, &number.to_string()));
    let nodes: Vec<_> =
        numbered.split(", ").map(|words| format!("!{{i32 {}}}", words.replace(' ', ", i32 "))).collect();
    let nodes = nodes.join(", ");
    _ = writeln!(ir, "{global} = external hidden thread_local {kind} {ty}, !spirv.Decorations !{{{nodes}}}");
}

/// One shader of a test.
pub enum Stage {
    /// IR, which is compiled for each target.
    Ir(String),
    /// A finished module, which is the same for all of them.
    Module(Box<Module>),
}

impl From<String> for Stage {
    fn from(ir: String) -> Self {
        Self::Ir(ir)
    }
}

impl From<Module> for Stage {
    fn from(module: Module) -> Self {
        Self::Module(Box::new(module))
    }
}

/// A dispatch, a draw or a trace, under construction.
pub struct Test<'r> {
    stages: Vec<Stage>,
    pass: Pass<'r>,
    input: Vec<u32>,
    oldest_vulkan: u8,
    /// Whether WGSL promises its results.
    holds_in_wgsl: bool,
}

/// One invocation of a compute shader.
pub fn compute<'r>(globals: &str, body: &str) -> Test<'r> {
    workgroup(1, globals, body)
}

/// One workgroup of a compute shader.
pub fn workgroup<'r>(size: u32, globals: &str, body: &str) -> Test<'r> {
    dispatch(compute_ir(globals, body, [size, 1, 1]), [1; 3])
}

/// Workgroups of a whole module.
pub fn dispatch<'r>(ir: String, groups: [u32; 3]) -> Test<'r> {
    pipeline([ir], Work::Dispatch(groups))
}

/// A fragment shader on one quad of pixels, unless it is given larger targets.
pub fn fragment<'r>(globals: &str, body: &str) -> Test<'r> {
    draw(full_screen_ir(), fragment_ir(globals, body), 3, 1)
}

/// Triangles from two whole modules.
pub fn draw<'r>(vertex: String, fragment: String, vertices: u32, instances: u32) -> Test<'r> {
    pipeline([vertex, fragment], Work::Draw { vertices, instances })
}

/// Any stages, in the order in which they run.
pub fn pipeline<'r>(stages: impl IntoIterator<Item = impl Into<Stage>>, work: Work) -> Test<'r> {
    Test {
        stages: stages.into_iter().map(Into::into).collect(),
        pass: Pass::new(work),
        input: vec![0],
        oldest_vulkan: 1,
        holds_in_wgsl: true,
    }
}

/// The IR of a vertex shader whose three vertices cover the target.
pub fn full_screen_ir() -> String {
    vertex_ir(FULL_SCREEN.0, FULL_SCREEN.1)
}

impl<'r> Test<'r> {
    /// The words that `@in` returns.
    pub fn input<T: Pod>(mut self, data: &[T]) -> Self {
        self.input = bytemuck::pod_collect_to_vec(data);
        self
    }

    /// Binds a resource in set 0. Further resources on the same binding form an array.
    pub fn bind(self, binding: u32, resource: &'r Resource) -> Self {
        self.bind_in(0, binding, resource)
    }

    /// Binds a resource in set 0, 1 or 2.
    pub fn bind_in(mut self, set: u32, binding: u32, resource: &'r Resource) -> Self {
        self.pass.bindings.entry((set, binding)).or_default().push(resource);
        self
    }

    /// Changes anything else about the pass.
    pub fn with(mut self, change: impl FnOnce(&mut Pass<'r>)) -> Self {
        change(&mut self.pass);
        self
    }

    /// Leaves out the targets before Vulkan 1.*n*.
    pub fn needs_vulkan(mut self, minor: u8) -> Self {
        self.oldest_vulkan = minor;
        self
    }

    /// For a test of what WGSL leaves open, such as NaN. Naga must still accept the module, but it is not run.
    pub fn beyond_wgsl(mut self) -> Self {
        self.holds_in_wgsl = false;
        self
    }

    /// Compiles for each version of Vulkan, with every variable in words, and for wgpu unless that is refused. Runs the
    /// default, the oldest version, the words and naga's translation from the same initial state, and checks that they
    /// leave the same bytes.
    #[track_caller]
    pub fn run(self) -> Outcome {
        let input = Resource::storage(&self.input);
        let output = Resource::storage(&[0_u32; ROWS * ROW_WORDS]);
        let mut pass = self.pass;
        pass.bindings.extend([((3, 0), vec![&input]), ((3, 1), vec![&output])]);
        let build = |options: Options| Build::new(&self.stages, &options);
        let mut by_version: Vec<_> =
            (self.oldest_vulkan..=4).map(|minor| build(target(&format!("vulkan1.{minor}")))).collect();
        let default = by_version.remove(usize::from(3 - self.oldest_vulkan));

        let prints = default.modules.iter().any(Module::prints);
        let printed = if prints { pass.printed(&default.modules) } else { Vec::new() };
        let expected = pass.run(&default.modules);
        let words = build(Options { force_words: true, ..Options::default() });
        // The translation has the defaults of its specialisation constants built in.
        let is_comparable = self.holds_in_wgsl && pass.spec_constants.is_empty();
        let through_naga = Build::through_naga(&self.stages).filter(|_| is_comparable);
        let variants = [("the oldest target", &by_version[0]), ("words", &words)];
        for (variant, other) in variants.into_iter().chain(through_naga.iter().map(|build| ("naga", build))) {
            let actual = if other.words().eq(default.words()) { expected.clone() } else { pass.run(&other.modules) };
            // WGSL does not keep the sign of a zero.
            let agree = |x: u32, y: u32| x == y || variant == "naga" && x | y == (-0.0_f32).to_bits();
            let differs = actual.iter().zip(&expected).enumerate().find(|&(_, (&x, &y))| !agree(x, y));
            if let Some((word, (actual, expected))) = differs {
                let ir = self.stages.iter().rev().find_map(Stage::ir).unwrap_or_default();
                panic!("word {word} of all resources is {expected:#x}, but {actual:#x} with {variant}, in:\n{ir}");
            }
        }
        let mut rows: Vec<_> =
            output.read::<u32>().chunks(ROW_WORDS).map(|row| row[1..=row[0] as usize].to_vec()).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        Outcome { rows, printed, module: default.last_compiled.expect("run finished modules with `Pass::run`") }
    }
}

impl Stage {
    fn ir(&self) -> Option<&str> {
        match self {
            Self::Ir(ir) => Some(ir),
            Self::Module(_) => None,
        }
    }
}

/// A test's stages under one set of options.
struct Build {
    modules: Vec<Module>,
    last_compiled: Option<Compiled>,
}

impl Build {
    fn new(stages: &[Stage], options: &Options) -> Self {
        let mut last_compiled = None;
        let module = |stage: &Stage| match stage {
            Stage::Ir(ir) => last_compiled.insert(compile(ir, options)).clone().into(),
            Stage::Module(module) => Module::clone(module),
        };
        Self { modules: stages.iter().map(module).collect(), last_compiled }
    }

    fn through_naga(stages: &[Stage]) -> Option<Self> {
        let translated = |stage: &Stage| {
            let ir = stage.ir()?;
            let refusal = spirv_backend::compile(&Source::new("test.ll", ir), &target("wgpu")).err();
            if refusal.is_some_and(|error| error.kind != ErrorKind::Internal) {
                return None;
            }
            let mut module = Module::from(compile(ir, &target("wgpu")));
            module.words =
                crate::naga::translate(&module.words).unwrap_or_else(|error| panic!("naga: {error}, in:\n{ir}"));
            module.is_translated = true;
            Some(module)
        };
        Some(Self { modules: stages.iter().map(translated).collect::<Option<_>>()?, last_compiled: None })
    }

    fn words(&self) -> impl Iterator<Item = &Vec<u32>> {
        self.modules.iter().map(|module| &module.words)
    }
}

/// What a test's shaders put.
pub struct Outcome {
    /// One for each invocation, up to the last that put anything.
    pub rows: Vec<Vec<u32>>,
    /// The text of each debug print.
    pub printed: Vec<String>,
    /// The last stage that came as IR, as compiled for the default target.
    pub module: Compiled,
}

impl Outcome {
    /// The rows, one after another.
    pub fn all<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.rows.concat())
    }

    /// The first invocation's row.
    pub fn first<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.rows[0])
    }

    /// The word at one position of each row.
    pub fn column<T: Pod>(&self, position: usize) -> Vec<T> {
        self.rows.iter().map(|row| bytemuck::cast(row[position])).collect()
    }
}
