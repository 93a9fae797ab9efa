//! Test kernels in OpenCL C. Clang lowers each with and without optimisation, and our modules must leave the same bytes
//! as the runtime's own build of the source.

use bytemuck::Pod;
use spirv_backend::{Compiled, Options};

use crate::opencl;
use crate::tools::{compile, filter, text};

/// The values that each work-item may put.
const ROW: usize = 256;

/// `put` appends a number to the work-item's row, which starts with its length. `hide` keeps a value from optimisers.
const PRELUDE: &str = "
    #define put(value) (row[(int)++row[0]] = (double)(value))
    #define put2(value) ({ __auto_type two = (value); put(two.x); put(two.y); })
    #define put4(value) ({ __auto_type four = (value); put2(four.lo); put2(four.hi); })
    #define hide(value) ({ volatile __auto_type hidden = (value); hidden; })
";

/// What the host passes to a kernel.
pub enum Argument {
    /// Global or constant memory.
    Buffer(Vec<u8>),
    /// A scalar, a vector or a struct.
    Value(Vec<u8>),
    /// This many bytes of local memory.
    Local(usize),
    /// An image of four channels.
    Image {
        /// Its `cl_mem_object_type`.
        kind: u32,
        /// Its `cl_channel_type`.
        channel: u32,
        /// The size after an array's last axis is its number of layers.
        extent: [usize; 3],
        /// Its texels.
        data: Vec<u8>,
    },
    /// A sampler that interpolates, with normalised coordinates.
    LinearSampler,
}

/// The bytes of some numbers.
pub fn bytes<T: Pod>(data: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(data).to_vec()
}

/// The work-items of a launch.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "OpenCL's own terms")]
pub struct Range {
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: [usize; 3],
}

impl Range {
    /// One work-group, along x.
    pub fn group(size: usize) -> Self {
        Self { offset: [0; 3], global: [size, 1, 1], local: [size, 1, 1] }
    }
}

/// Lowers OpenCL C 3.0 to IR.
pub fn lower(source: &str, triple: &str, optimisation: &str) -> String {
    let target = format!("--target={triple}");
    let arguments =
        ["--no-default-config", &target, optimisation, "-cl-std=CL3.0", "-S", "-emit-llvm", "-xcl", "-", "-o-"];
    String::from_utf8(filter("clang", &arguments, source.as_bytes())).unwrap()
}

/// Compiles OpenCL C. Runtimes link leftover calls by name, which would hide a built-in that was never lowered.
#[track_caller]
pub fn compile_c(source: &str, triple: &str, optimisation: &str) -> Compiled {
    let compiled = compile(&lower(source, triple, optimisation), &Options::default());
    let text = text(&compiled);
    let import = text.lines().find(|line| line.ends_with(" Import") && !line.contains("__spirv_BuiltIn"));
    assert_eq!(import, None);
    compiled
}

/// Runs a kernel of a finished module, and returns the bytes of each argument afterwards.
pub fn launch(words: &[u32], name: &str, range: Range, arguments: &[Argument]) -> Vec<Vec<u8>> {
    opencl::run(&opencl::load(words), name, range, arguments)
}

/// A kernel under construction.
pub struct Test {
    globals: String,
    body: String,
    parameters: String,
    arguments: Vec<Argument>,
    range: Range,
}

/// A kernel with this body, for one work-item.
pub fn kernel(body: &str) -> Test {
    Test {
        globals: String::new(),
        body: body.into(),
        parameters: String::new(),
        arguments: Vec::new(),
        range: Range::group(1),
    }
}

impl Test {
    /// Source that precedes the kernel.
    pub fn after(self, globals: &str) -> Self {
        Self { globals: globals.into(), ..self }
    }

    /// Changes the work-items.
    pub fn over(self, range: Range) -> Self {
        Self { range, ..self }
    }

    /// Adds a parameter, with its argument.
    pub fn taking(mut self, parameter: &str, argument: Argument) -> Self {
        self.parameters += &format!("{parameter}, ");
        self.arguments.push(argument);
        self
    }

    /// The whole program.
    pub fn source(&self) -> String {
        let Self { globals, body, parameters, .. } = self;
        format!(
            "{PRELUDE}{globals}
            kernel void test({parameters}global double *rows) {{
                global double *row = rows + {ROW} * get_global_linear_id();
                {body}
            }}"
        )
    }

    /// Runs all three builds. The runtime has 64-bit pointers, so the 32-bit module is only validated.
    #[track_caller]
    pub fn run(mut self) -> Outcome {
        let source = self.source();
        self.arguments.push(Argument::Buffer(vec![0; 8 * ROW * self.range.global.iter().product::<usize>()]));
        let expected = Outcome::new(opencl::run(&opencl::build(&source), "test", self.range, &self.arguments));
        for optimisation in ["-O0", "-O2"] {
            let words = compile_c(&source, "spirv64", optimisation).words;
            let actual = Outcome::new(launch(&words, "test", self.range, &self.arguments));
            // As text, every NaN is the same and the two zeros differ.
            assert_eq!(format!("{:?}", actual.rows), format!("{:?}", expected.rows), "at {optimisation}");
            assert_eq!(actual.arguments, expected.arguments, "at {optimisation}");
        }
        compile_c(&source, "spirv32", "-O2");
        expected
    }
}

/// What a kernel left.
pub struct Outcome {
    /// What each work-item put.
    pub rows: Vec<Vec<f64>>,
    arguments: Vec<Vec<u8>>,
}

impl Outcome {
    fn new(mut arguments: Vec<Vec<u8>>) -> Self {
        let rows: Vec<f64> = bytemuck::pod_collect_to_vec(&arguments.pop().unwrap());
        Self { rows: rows.chunks(ROW).map(|row| row[1..=row[0] as usize].to_vec()).collect(), arguments }
    }

    /// The rows, one after another. They must hold whole numbers.
    pub fn integers(&self) -> Vec<i64> {
        self.rows
            .concat()
            .into_iter()
            .inspect(|value| assert_eq!(value.fract(), 0.0))
            .map(|value| value as i64)
            .collect()
    }

    /// The contents of a buffer or an image.
    pub fn argument<T: Pod>(&self, index: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.arguments[index])
    }
}
