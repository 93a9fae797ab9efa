//! Loads, stores and copies on variables of every writable storage class, modelled as bytes.
//!
//! An even seed keeps to whole elements, so its variables can stay typed. An odd one also puns types, and copies at
//! offsets and lengths that are known only at run time.

use fastrand::Rng;

use super::Program;

/// Types with their sizes, from the most aligned, so that a struct of them has no padding.
const ELEMENTS: [(&str, usize); 6] = [("i64", 8), ("<2 x i32>", 8), ("i32", 4), ("float", 4), ("i16", 2), ("i8", 1)];
const PUNS: [(&str, usize); 8] =
    [("i8", 1), ("i16", 2), ("i24", 3), ("i32", 4), ("<3 x i16>", 6), ("i64", 8), ("i72", 9), ("i80", 10)];
const SPACES: [u32; 6] = [0, 0, 10, 10, 3, 11];

/// A variable: a struct of arrays.
struct Root {
    pointer: String,
    space: u32,
    ty: String,
    /// The element, and the count of them, in each member.
    members: Vec<((&'static str, usize), usize)>,
    bytes: Vec<u8>,
}

/// A pointer, and where the model knows it to point.
struct Place {
    pointer: String,
    space: u32,
    root: usize,
    offset: usize,
}

struct Generator {
    rng: Rng,
    program: Program,
    roots: Vec<Root>,
}

/// Fills the variables, takes `actions` steps, and puts what each load returns and each variable ends with.
pub fn memory(seed: u64, actions: usize) -> Program {
    let program = Program { rows: vec![Vec::new()], ..Program::default() };
    let mut generator = Generator { rng: Rng::with_seed(seed), program, roots: Vec::new() };
    SPACES.into_iter().for_each(|space| generator.declare(space));
    generator.each_element(Generator::store);
    for _ in 0..actions {
        generator.act(seed % 2 == 1);
    }
    generator.each_element(Generator::load);
    generator.program
}

impl Generator {
    fn declare(&mut self, space: u32) {
        let mut members: Vec<_> = ELEMENTS.map(|element| (element, self.rng.usize(0..3))).into();
        members[2].1 += 2;
        members.retain(|&(_, count)| count > 0);
        let arrays: Vec<_> = members.iter().map(|((ty, _), count)| format!("[{count} x {ty}]")).collect();
        let ty = format!("{{ {} }}", arrays.join(", "));
        let pointer = match space {
            0 => self.program.value(format!("alloca {ty}")),
            11 => {
                let handle = format!(r#"target("spirv.VulkanBuffer", {ty}, 12, 1)"#);
                let buffer = self.program.value(format!("bind {handle}, 0"));
                self.program.value(format!("call ptr addrspace(11) @res.getbasepointer({handle} {buffer})"))
            }
            _ => {
                let name = format!("@g{}", self.roots.len());
                self.program.globals += &format!("{name} = internal addrspace({space}) global {ty} undef\n");
                name
            }
        };
        let bytes = vec![0; members.iter().map(|((_, size), count)| size * count).sum()];
        self.roots.push(Root { pointer, space, ty, members, bytes });
    }

    fn each_element(&mut self, visit: fn(&mut Self, &Place, (&str, usize), usize)) {
        for root in 0..self.roots.len() {
            for (member, (element, count)) in self.roots[root].members.clone().into_iter().enumerate() {
                for index in 0..count {
                    let place = self.element(root, member, index, &index.to_string());
                    visit(self, &place, element, element.1.min(4));
                }
            }
        }
    }

    fn element(&mut self, root: usize, member: usize, index: usize, operand: &str) -> Place {
        let Root { pointer, space, ty, members, .. } = &self.roots[root];
        let start: usize = members[..member].iter().map(|((_, size), count)| size * count).sum();
        let indices = format!("i32 0, i32 {member}, i32 {operand}");
        let pointer = self.program.value(format!("getelementptr {ty}, ptr addrspace({space}) {pointer}, {indices}"));
        Place { pointer, space: *space, root, offset: start + index * members[member].0.1 }
    }

    /// A number as an operand, which is a constant half of the time.
    fn operand(&mut self, value: usize) -> String {
        if self.rng.bool() { value.to_string() } else { self.program.hidden(value as u32) }
    }

    /// An element of the given type, or for a pun any bytes. Often a choice between two, which may be in two roots.
    fn place(&mut self, element: (&str, usize), punned: bool) -> Option<Place> {
        let root = self.rng.usize(..self.roots.len());
        let first = self.place_in(root, element, punned)?;
        let rivals: Vec<_> = (0..self.roots.len()).filter(|&other| self.roots[other].space == first.space).collect();
        let rival = self.rng.choice(rivals).filter(|_| self.rng.bool());
        let Some(second) = rival.and_then(|root| self.place_in(root, element, punned)) else { return Some(first) };
        let choice = self.rng.bool();
        let word = self.program.hidden(choice.into());
        let condition = self.program.value(format!("icmp ne i32 {word}, 0"));
        let ty = format!("ptr addrspace({})", first.space);
        let pointer =
            self.program.value(format!("select i1 {condition}, {ty} {}, {ty} {}", first.pointer, second.pointer));
        Some(Place { pointer, ..if choice { first } else { second } })
    }

    fn place_in(&mut self, root: usize, element: (&str, usize), punned: bool) -> Option<Place> {
        if punned {
            let offset = self.rng.usize(0..=self.roots[root].bytes.len().checked_sub(element.1)?);
            let operand = self.operand(offset);
            let Root { pointer, space, .. } = &self.roots[root];
            let pointer =
                self.program.value(format!("getelementptr i8, ptr addrspace({space}) {pointer}, i32 {operand}"));
            return Some(Place { pointer, space: *space, root, offset });
        }
        let member = self.roots[root].members.iter().position(|&(candidate, _)| candidate == element)?;
        let index = self.rng.usize(..self.roots[root].members[member].1);
        let operand = self.operand(index);
        Some(self.element(root, member, index, &operand))
    }

    fn act(&mut self, wild: bool) -> Option<()> {
        let punned = wild && self.rng.bool();
        if punned && self.rng.bool() {
            return self.copy();
        }
        let element = *self.rng.choice(if punned { &PUNS[..] } else { &ELEMENTS })?;
        let place = self.place(element, punned)?;
        let access = if self.rng.bool() { Self::load } else { Self::store };
        access(self, &place, element, if punned { 1 } else { element.1.min(4) });
        Some(())
    }

    fn bytes(&mut self, place: &Place, size: usize) -> &mut [u8] {
        &mut self.roots[place.root].bytes[place.offset..][..size]
    }

    fn store(&mut self, place: &Place, (ty, size): (&str, usize), align: usize) {
        // With bit 6 of each byte clear, no four bytes make a NaN, whose payload a driver may change.
        let bits = self.rng.u128(..) & u128::from_le_bytes([0xbf; 16]);
        self.bytes(place, size).copy_from_slice(&bits.to_le_bytes()[..size]);
        let pointer = &place.pointer;
        let space = place.space;
        let width = 8 * size;
        let integer = self.program.value(format!("add i{width} {}, 0", bits & u128::MAX >> (128 - width)));
        let value = self.program.value(format!("bitcast i{width} {integer} to {ty}"));
        self.program.line(format!("store {ty} {value}, ptr addrspace({space}) {pointer}, align {align}"));
    }

    fn load(&mut self, place: &Place, (ty, size): (&str, usize), align: usize) {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(self.bytes(place, size));
        let pointer = &place.pointer;
        let space = place.space;
        let width = 8 * size;
        let count = words.len();
        let value = self.program.value(format!("load {ty}, ptr addrspace({space}) {pointer}, align {align}"));
        let mut integer = self.program.value(format!("bitcast {ty} {value} to i{width}"));
        if width < 32 * count {
            integer = self.program.value(format!("zext i{width} {integer} to i{}", 32 * count));
        }
        self.program.line(format!("put <{count} x i32> = bitcast i{} {integer} to <{count} x i32>", 32 * count));
        self.program.rows[0].extend(words);
    }

    /// A `memset`, or a `memmove` whose two sides may overlap.
    fn copy(&mut self) -> Option<()> {
        let size = self.rng.usize(0..=12);
        let to = self.place(("i8", size), true)?;
        let from = self.place(("i8", size), true)?;
        let length = self.operand(size);
        let (name, source, bytes) = if self.rng.u8(..3) == 0 {
            let byte = self.rng.u8(..64);
            (format!("memset.p{}", to.space), format!("i8 {byte}"), vec![byte; size])
        } else {
            let name = if to.root == from.root { "memmove" } else { "memcpy" };
            let source = format!("ptr addrspace({}) {}", from.space, from.pointer);
            (format!("{name}.p{}.p{}", to.space, from.space), source, self.bytes(&from, size).to_vec())
        };
        self.bytes(&to, size).copy_from_slice(&bytes);
        let target = format!("ptr addrspace({}) {}", to.space, to.pointer);
        self.program.line(format!("call void @llvm.{name}.i32({target}, {source}, i32 {length}, i1 false)"));
        Some(())
    }
}
