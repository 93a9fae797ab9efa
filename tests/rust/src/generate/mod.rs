//! Seeded random programs in safe Rust. The host runs the same text, so it is the model.
//!
//! Expressions change nothing but may panic. Statements change variables, and note values in the output.

mod expressions;
mod statements;
mod types;

use fastrand::Rng;
use types::{Type, WORD};

/// The items that programs expect in their parent module.
pub const PRELUDE: &str = include_str!("prelude.rs");

const FUNCTIONS: usize = 3;

/// The items of a module, among them `pub fn run(input: &[u32; 8], output: &mut [u32; 8])`.
pub fn program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let mut items = vec!["use super::*;".to_owned()];
    items.extend((0..2).map(|_| generator.constant()));
    items.extend((0..FUNCTIONS).map(|_| generator.function()));
    items.push(generator.main());
    items.join("\n\n")
}

/// A variable or a part of one.
#[derive(Clone)]
struct Place {
    text: String,
    ty: Type,
    is_mutable: bool,
    /// The number of the variable that a reference to this place borrows.
    root: usize,
}

/// `fn name(value, &mut target, input, output) -> result`.
#[derive(Clone)]
struct Function {
    name: String,
    value: Type,
    target: Type,
    result: Type,
}

struct Generator {
    random: Rng,
    /// Variables mostly have one of these few types, so that they can meet.
    types: Vec<Type>,
    /// The variables that are in scope and not borrowed.
    scope: Vec<Place>,
    /// Only earlier functions are called, so nothing recurses.
    functions: Vec<Function>,
    /// The labels of the loops around this point.
    loops: Vec<usize>,
    result: Option<Type>,
    names: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut types = vec![WORD];
        types.extend([0, 1, 2, 2].map(|depth| Type::any(&mut random, depth)));
        types.push(Type::Array(Box::new(random.choice(&types[..3]).unwrap().clone()), random.usize(3..8)));
        Self { random, types, scope: Vec::new(), functions: Vec::new(), loops: Vec::new(), result: None, names: 0 }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn some_type(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// Brings a new variable into scope, and returns its name.
    fn declare(&mut self, ty: &Type, is_mutable: bool) -> String {
        let root = self.fresh();
        self.scope.push(Place { text: format!("v{root}"), ty: ty.clone(), is_mutable, root });
        format!("v{root}")
    }

    /// The same for a reference to that type.
    fn declare_reference(&mut self, ty: &Type, is_mutable: bool) -> String {
        let root = self.fresh();
        self.scope.push(Place { text: format!("(*v{root})"), ty: ty.clone(), is_mutable, root });
        format!("v{root}")
    }

    /// Undoes what `generate` does to the scope.
    fn scoped(&mut self, generate: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let text = generate(self);
        self.scope = outer;
        text
    }

    /// Takes a place's variable out of scope.
    fn borrow(&mut self, place: &Place) {
        self.scope.retain(|variable| variable.root != place.root);
    }

    fn constant(&mut self) -> String {
        let ty = self.some_type();
        format!("static {}: {ty} = {};", self.declare(&ty, false), ty.literal(&mut self.random))
    }

    fn function(&mut self) -> String {
        let [value, target, result] = [(); 3].map(|()| self.some_type());
        let function = Function { name: format!("f{}", self.fresh()), value, target, result };
        let text = self.scoped(|this| {
            let Function { name, value, target, result } = &function;
            let first = this.declare(value, true);
            let second = this.declare_reference(target, true);
            let parameters = format!("mut {first}: {value}, {second}: &mut {target}");
            this.result = Some(result.clone());
            let body = this.statements(3, 2);
            let end = this.expression(result, 2);
            format!("fn {name}({parameters}, input: &[u32; 8], output: &mut [u32; 8]) -> {result} {{\n{body}{end}\n}}")
        });
        self.functions.push(function);
        text
    }

    fn main(&mut self) -> String {
        self.result = None;
        let mut body: String = self.types.clone().iter().map(|ty| self.declaration(ty)).collect();
        body += &self.statements(8, 3);
        for (slot, variable) in (0..8).cycle().zip(&self.scope) {
            body += &format!("note(output, {slot}, &{});\n", variable.text);
        }
        format!("pub fn run(input: &[u32; 8], output: &mut [u32; 8]) {{\n{body}}}")
    }
}
