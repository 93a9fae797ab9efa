//! Statements. Each kind yields `None` where the scope has nothing for it.

use super::Generator;
use super::types::{Type, WORD};

type Kind = fn(&mut Generator, u32) -> Option<String>;

/// The simple kinds come first.
const KINDS: &[Kind] = &[
    Generator::note,
    Generator::assignment,
    Generator::assignment,
    Generator::slice_operation,
    Generator::swap,
    Generator::call,
    Generator::exit,
    Generator::branch,
    Generator::counted_loop,
    Generator::element_loop,
    Generator::match_by_reference,
    Generator::chosen_reference,
];
const SIMPLE_KINDS: usize = 7;

const SLICE_OPERATIONS: &[&str] =
    &["reverse()", "rotate_left(1)", "rotate_right(1)", "fill($0)", "copy_within(1.., 0)"];

impl Generator {
    pub(super) fn statements(&mut self, count: usize, depth: u32) -> String {
        let kinds = if depth == 0 { &KINDS[..SIMPLE_KINDS] } else { KINDS };
        let statement = |_| {
            let chosen = self.pick(kinds)(self, depth.saturating_sub(1));
            chosen.map(|text| text + "\n").unwrap_or_else(|| {
                let ty = self.some_type();
                self.declaration(&ty)
            })
        };
        (0..count).map(statement).collect()
    }

    fn block(&mut self, depth: u32) -> String {
        let count = self.random.usize(1..4);
        self.scoped(|this| format!("{{\n{}}}", this.statements(count, depth)))
    }

    pub(super) fn declaration(&mut self, ty: &Type) -> String {
        let value = self.expression(ty, 2);
        format!("let mut {}: {ty} = {value};\n", self.declare(ty, true))
    }

    fn note(&mut self, _: u32) -> Option<String> {
        let ty = self.some_type();
        Some(format!("note(output, {}, &{});", self.index(8), self.expression(&ty, 2)))
    }

    fn assignment(&mut self, _: u32) -> Option<String> {
        let place = self.place(|place| place.is_mutable)?;
        Some(format!("{} = {};", place.text, self.expression(&place.ty, 3)))
    }

    fn slice_operation(&mut self, _: u32) -> Option<String> {
        let (array, element, length) = self.array(true)?;
        let start = self.index(length);
        Some(self.scoped(|this| {
            this.borrow(&array);
            format!("{}[{start}..].{};", array.text, this.fill(SLICE_OPERATIONS, &element, 1))
        }))
    }

    fn swap(&mut self, _: u32) -> Option<String> {
        let first = self.place(|place| place.is_mutable)?;
        let second = self.place(|place| place.is_mutable && place.ty == first.ty && place.root != first.root)?;
        Some(format!("core::mem::swap(&mut {}, &mut {});", first.text, second.text))
    }

    fn call(&mut self, _: u32) -> Option<String> {
        let function = self.random.choice(&self.functions)?.clone();
        let target = self.place(|place| place.is_mutable && place.ty == function.target)?;
        let value = self.expression(&function.value, 1);
        let result = self.declare(&function.result, true);
        Some(format!("let mut {result} = {}({value}, &mut {}, input, output);", function.name, target.text))
    }

    fn exit(&mut self, _: u32) -> Option<String> {
        let exit = match self.random.choice(&self.loops).copied() {
            Some(label) => format!("{} 'l{label}", self.pick(&["break", "continue"])),
            None => format!("return {}", self.result.clone().map(|ty| self.expression(&ty, 1))?),
        };
        Some(format!("if {} {{ {exit}; }}", self.expression(&Type::Bool, 2)))
    }

    fn branch(&mut self, depth: u32) -> Option<String> {
        Some(format!("if {} {} else {}", self.expression(&Type::Bool, 2), self.block(depth), self.block(depth)))
    }

    /// A `for` whose pattern and iterator `header` makes.
    fn for_loop(&mut self, depth: u32, header: impl FnOnce(&mut Self) -> String) -> String {
        let label = self.fresh();
        self.loops.push(label);
        let text = self.scoped(|this| format!("'l{label}: for {} {}", header(this), this.block(depth)));
        self.loops.pop();
        text
    }

    fn counted_loop(&mut self, depth: u32) -> Option<String> {
        let range = self.fill(&["0..$w % 4", "1..=$w % 3", "(0..$w % 6).rev().step_by(2)"], &WORD, 1);
        Some(self.for_loop(depth, |this| format!("{} in {range}", this.declare(&WORD, false))))
    }

    fn element_loop(&mut self, depth: u32) -> Option<String> {
        let (array, element, _) = self.array(true)?;
        Some(self.for_loop(depth, |this| {
            this.borrow(&array);
            let adaptor = this.adaptor();
            format!("{} in {}.iter_mut(){adaptor}", this.declare_reference(&element, true), array.text)
        }))
    }

    fn match_by_reference(&mut self, depth: u32) -> Option<String> {
        let place = self.place(|place| place.is_mutable && matches!(place.ty, Type::Option(_) | Type::Choice(_)))?;
        let variants = match &place.ty {
            Type::Option(value) => vec![("Some", std::slice::from_ref(&**value))],
            Type::Choice(parts) => vec![("Choice::Right", &parts[1..]), ("Choice::Both", &parts[..])],
            _ => return None,
        };
        let arm = |(variant, parts): (&str, &[Type])| {
            self.scoped(|this| {
                this.borrow(&place);
                let bindings = Vec::from_iter(parts.iter().map(|part| this.declare_reference(part, true)));
                format!("{variant}({}) => {}\n", bindings.join(", "), this.block(depth))
            })
        };
        let arms: String = variants.into_iter().map(arm).collect();
        Some(format!("match &mut {} {{\n{arms}_ => {}\n}}", place.text, self.block(depth)))
    }

    fn chosen_reference(&mut self, depth: u32) -> Option<String> {
        let first = self.place(|place| place.is_mutable)?;
        let second = self.place(|place| place.is_mutable && place.ty == first.ty && place.root != first.root)?;
        let choice = match self.random.bool() {
            true => format!(
                "if {} {{ &mut {} }} else {{ &mut {} }}",
                self.expression(&Type::Bool, 1),
                first.text,
                second.text
            ),
            false => format!("&mut *[&mut {}, &mut {}][{}]", first.text, second.text, self.index(2)),
        };
        Some(self.scoped(|this| {
            this.borrow(&first);
            this.borrow(&second);
            format!("{{\nlet {} = {choice};\n{}\n}}", this.declare_reference(&first.ty, true), this.block(depth))
        }))
    }
}
