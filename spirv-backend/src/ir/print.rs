//! Prints the IR for people. Nothing reads the text back.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use super::{
    Action, BlockId, Cfg, Constant, Context, Edge, Exit, Function, Merge, Module, Op, Role, RootId, RootKind, Transfer,
    Type, Unit, Value,
};

/// The functions, after the roots that they mention.
pub struct Listing<'a> {
    pub module: &'a Module,
    pub cx: &'a Context,
    pub units: &'a [Unit],
}

/// Values and blocks are numbered in their order, so that the text does not show what came and went before.
struct Printer<'a> {
    listing: &'a Listing<'a>,
    f: &'a Function,
    cfg: Cfg,
    numbers: FxHashMap<Value, usize>,
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let constants = &self.cx.constants;
        let root_in = |value| constants.root_within(value).or(constants.variable(value));
        let mentions = |unit: &Unit| unit.function.mentions(&Cfg::of(&unit.function).order, root_in);
        for root in self.cx.with_roots_within(self.units.iter().flat_map(mentions).collect()) {
            writeln!(out, "{} = {}", self.root_name(root), self.root_description(root))?;
        }
        self.units.iter().try_for_each(|unit| Printer::new(self, &unit.function).unit(out, unit))
    }
}

impl Listing<'_> {
    fn root_name(&self, root: RootId) -> String {
        format!("${}{}", self.cx[root].name, root.index())
    }

    fn root_description(&self, root: RootId) -> String {
        let root = &self.cx[root];
        let place = match root.kind {
            RootKind::Descriptor(Some(binding)) => format!(" set {} binding {}", binding.set, binding.binding),
            RootKind::Member { of, offset } => format!(" at {} + {offset}", self.root_name(of)),
            RootKind::Function(_) => return "function".into(),
            _ => String::new(),
        };
        let representation = match &root.representation {
            Some(representation) if representation.words => " as words",
            Some(_) => " as declared",
            None => "",
        };
        format!("{:?} {}{place}{representation}", root.class, self.cx.types.show(root.ty))
    }

    fn constant(&self, value: Value) -> String {
        let ty = self.cx.constants.ty(value);
        let list = |members: &[Value]| joined(members.iter().map(|&member| self.constant(member)));
        match self.cx.constants.get(value).unwrap_or(&Constant::Undef) {
            Constant::Bits(bits) if ty.element() == Type::F32 => format!("{:?}", f32::from_bits(*bits as u32)),
            Constant::Bits(bits) if ty.element() == Type::F64 => format!("{:?}", f64::from_bits(*bits)),
            Constant::Bits(bits) => bits.to_string(),
            Constant::Wide(words) => format!("{words:x?}"),
            Constant::Undef => "undef".into(),
            Constant::Aggregate(members) => format!("<{}>", list(members)),
            Constant::Bytes(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Constant::Symbol(symbol) => format!("@{}", self.module[*symbol].name),
            Constant::Expression(op, operands) => format!("{}({})", self.operation(*op), list(operands)),
            Constant::Metadata(node) => format!("!{}", node.index()),
            Constant::Root(root) => self.root_name(*root),
            Constant::Variable(root) => format!("&{}", self.root_name(*root)),
            Constant::Literal(word) => format!("#{word}"),
            Constant::Specialised(index) => format!("spec{}", self.cx.spec_constants[*index as usize].id),
        }
    }

    /// SPIR-V's instructions have capitals, and the IR's own have none.
    fn operation(&self, op: Op) -> String {
        match op {
            Op::Spirv(opcode) => format!("{opcode:?}"),
            Op::Raw(opcode) => format!("raw {opcode:?}"),
            Op::Image(opcode, _) | Op::OnVariables(opcode) => format!("unlowered {opcode:?}"),
            Op::Glsl(function) => format!("GLSL.{function:?}"),
            Op::OpenCl(function) => format!("OpenCL.{function:?}"),
            Op::BuiltIn(builtin) => format!("builtin {builtin:?}"),
            Op::Access(access) => {
                let action = match access.action {
                    Action::Update(operation) => format!("{operation:?}"),
                    action => format!("{action:?}"),
                };
                let ordering = access.ordering.map(|ordering| format!(" {ordering:?}")).unwrap_or_default();
                let volatile = if access.volatile { " volatile" } else { "" };
                format!("{action}{ordering}{volatile}").to_lowercase()
            }
            Op::Gep(ty) => format!("gep {},", self.cx.types.show(ty)),
            Op::Inline(callee) => format!("inline @{}", self.module[callee].name),
            Op::Apply(callee) => format!("apply @{}", self.module[callee].name),
            Op::Fail(fault) => format!("fail {:?}", self.cx.deferred[fault as usize].message),
            Op::Read(variable) => format!("read v{variable}"),
            Op::Write(variable) => format!("write v{variable},"),
            _ => format!("{op:?}").split(['(', ' ']).next().unwrap_or_default().to_lowercase(),
        }
    }
}

impl<'a> Printer<'a> {
    fn new(listing: &'a Listing<'a>, f: &'a Function) -> Self {
        let cfg = Cfg::structured(f);
        let values = cfg.order.iter().flat_map(|&block| f[block].parameters.iter().chain(&f[block].insts));
        let numbers = values.copied().filter(|&value| !f[value].ty.is_void()).zip(0..).collect();
        Self { listing, f, cfg, numbers }
    }

    fn value(&self, value: Value) -> String {
        match self.f.resolve(value) {
            value if value.is_constant() => self.listing.constant(value),
            value => self.numbers.get(&value).map_or("%?".into(), |number| format!("%{number}")),
        }
    }

    fn typed(&self, value: Value) -> String {
        format!("{}: {}", self.value(value), self.listing.cx.types.show(self.f[value].ty))
    }

    fn label(&self, block: BlockId, arguments: String) -> String {
        let position = self.cfg.position(block);
        if arguments.is_empty() { format!("b{position}") } else { format!("b{position}({arguments})") }
    }

    fn edge(&self, edge: &Edge) -> String {
        self.label(edge.target, joined(edge.arguments.iter().map(|&argument| self.value(argument))))
    }

    fn unit(&self, out: &mut Formatter, unit: &Unit) -> fmt::Result {
        let role = match &unit.role {
            Role::Entry(entry) => entry.stage.in_words(),
            Role::Export => "export",
            Role::Internal => "internal",
            Role::Import => "import",
            Role::Callee => "callee",
            Role::Kept => "kept",
        };
        writeln!(out, "{role} @{} {{", unit.name)?;
        for &block in &self.cfg.order {
            let parameters = joined(self.f[block].parameters.iter().map(|&parameter| self.typed(parameter)));
            writeln!(out, "{}:", self.label(block, parameters))?;
            for &value in &self.f[block].insts {
                writeln!(out, "  {}", self.instruction(value).trim_end())?;
            }
            writeln!(out, "  {}", self.exit(&self.f[block].exit))?;
        }
        writeln!(out, "}}")
    }

    fn instruction(&self, value: Value) -> String {
        let inst = &self.f[value];
        let result = if inst.ty.is_void() { String::new() } else { format!("{} = ", self.typed(value)) };
        let operands = joined(self.f.operands(value).iter().map(|&operand| self.value(operand)));
        format!("{result}{} {operands}", self.listing.operation(inst.op))
    }

    fn exit(&self, exit: &Exit) -> String {
        let mut edges: Vec<_> = exit.edges.iter().map(|edge| self.edge(edge)).collect();
        let transfer = match &exit.transfer {
            Transfer::Switch(cases) => {
                for (edge, &case) in edges[1..].iter_mut().zip(cases) {
                    *edge = format!("{}: {edge}", self.value(case));
                }
                "switch".into()
            }
            transfer => format!("{transfer:?}").to_lowercase(),
        };
        let operands = joined(exit.operand.map(|operand| self.value(operand)).into_iter().chain(edges));
        let name = |block| self.label(block, String::new());
        let construct = match exit.merge {
            Some(Merge::Selection(merge)) => format!(" [merge {}]", name(merge)),
            Some(Merge::Loop { merge, continuing }) => {
                format!(" [loop, merge {}, continue {}]", name(merge), name(continuing))
            }
            None => String::new(),
        };
        format!("{transfer} {operands}").trim_end().to_owned() + &construct
    }
}
