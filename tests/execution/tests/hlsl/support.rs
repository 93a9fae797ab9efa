//! Lowers HLSL, and checks the values of expressions.

use execution_tests::shader::{dispatch, draw, full_screen_ir};
use execution_tests::tools::lower_hlsl;
use execution_tests::vulkan::Resource;

const RESULT_WORDS: usize = 1 << 14;

/// The IR of `source`, as a file called `name` beside a `spirv.toml` with these `settings`.
pub fn try_lower(name: &str, source: &str, settings: &str) -> Result<String, String> {
    lower_hlsl(&[(name, source), ("prelude.hlsl", include_str!("prelude.hlsl"))], settings)
}

#[track_caller]
pub fn lower(name: &str, source: &str) -> String {
    try_lower(name, source, "").unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn assert_refused(name: &str, source: &str, parts: &[&str]) {
    let error = try_lower(name, source, "").expect_err(source);
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

struct Case {
    expression: String,
    expected: Vec<f64>,
}

/// A shader that computes expressions, one after another.
#[derive(Default)]
pub struct Checks<'r> {
    globals: String,
    body: String,
    settings: String,
    cases: Vec<Case>,
    bindings: Vec<(u32, &'r Resource)>,
}

impl<'r> Checks<'r> {
    pub fn new(globals: &str) -> Self {
        Self { globals: globals.to_owned(), ..Self::default() }
    }

    pub fn settings(&mut self, settings: &str) -> &mut Self {
        settings.clone_into(&mut self.settings);
        self
    }

    pub fn bind(&mut self, binding: u32, resource: &'r Resource) -> &mut Self {
        self.bindings.push((binding, resource));
        self
    }

    pub fn statement(&mut self, statement: &str) -> &mut Self {
        self.body += &format!("{statement}\n");
        self
    }

    /// `expected` has the lanes row by row.
    pub fn expect<T: Into<f64>>(&mut self, expression: &str, expected: impl IntoIterator<Item = T>) -> &mut Self {
        self.cases
            .push(Case { expression: expression.to_owned(), expected: expected.into_iter().map(T::into).collect() });
        self.statement(&format!("put({expression});"))
    }

    /// Runs one invocation.
    #[track_caller]
    pub fn compute(&self) {
        self.run("test.comp", "[numthreads(1, 1, 1)] void main() {");
    }

    /// Runs one wave of 8, whose `lane` 5 reports.
    #[track_caller]
    pub fn wave(&self) {
        self.run("test.comp", "[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) { reports = lane == 5;");
    }

    /// Runs one quad, whose first pixel reports.
    #[track_caller]
    pub fn fragment(&self) {
        self.run("test.frag", "void main(float4 position : SV_Position) { reports = all(position.xy < 1);");
    }

    #[track_caller]
    fn run(&self, name: &str, head: &str) {
        let source = format!("#include \"prelude.hlsl\"\n{}\n{head}\n{}}}\n", self.globals, self.body);
        let ir = try_lower(name, &source, &self.settings).unwrap_or_else(|error| panic!("{error}"));
        let results = Resource::storage(&[0_u32; RESULT_WORDS]);
        let test = if name.ends_with(".frag") { draw(full_screen_ir(), ir, 3, 1) } else { dispatch(ir, [1; 3]) };
        let test = self.bindings.iter().fold(test, |test, (binding, resource)| test.bind(*binding, resource));
        test.bind_in(2, 0, &results).run();

        let mut words = results.read::<u32>().into_iter();
        let mut wrong = Vec::new();
        for Case { expression, expected } in &self.cases {
            let actual = read_value(&mut words);
            if actual.len() != expected.len() || !actual.iter().zip(expected).all(|(a, b)| a.is_close_to(*b)) {
                wrong.push(format!("{expression} is {actual:?}, not {expected:?}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

#[derive(Debug)]
enum Lane {
    Float(f32),
    Integer(f64),
}

impl Lane {
    fn is_close_to(&self, expected: f64) -> bool {
        match *self {
            Self::Float(x) if expected.is_finite() => (f64::from(x) - expected).abs() <= 1e-3 * expected.abs().max(1.0),
            Self::Float(x) => f64::from(x) == expected,
            Self::Integer(x) => x == expected,
        }
    }
}

fn read_value(words: &mut impl Iterator<Item = u32>) -> Vec<Lane> {
    let count = words.next().unwrap();
    let read_lane = |_| {
        let kind = char::from_u32(words.next().unwrap());
        let bits = words.next().unwrap();
        match kind {
            Some('f') => Lane::Float(f32::from_bits(bits)),
            Some('i') => Lane::Integer(bits.cast_signed().into()),
            _ => Lane::Integer(bits.into()),
        }
    };
    (0..count).map(read_lane).collect()
}
