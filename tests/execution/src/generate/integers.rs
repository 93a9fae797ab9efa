//! Chains of operations on integers of any width up to 128 bits.

use fastrand::Rng;

use super::Program;

/// An integer, zero-extended.
#[derive(Clone, Copy)]
struct Int {
    bits: u128,
    width: u32,
}

impl Int {
    fn new(bits: u128, width: u32) -> Self {
        Self { bits: bits & u128::MAX >> (128 - width), width }
    }

    fn signed(self) -> i128 {
        (self.bits as i128) << (128 - self.width) >> (128 - self.width)
    }

    fn unsigned_max(self) -> u128 {
        u128::MAX >> (128 - self.width)
    }

    fn saturate(self, value: i128) -> u128 {
        value.clamp(i128::MIN >> (128 - self.width), i128::MAX >> (128 - self.width)) as u128
    }

    /// As the amount of a shift.
    fn amount(self) -> u32 {
        (self.bits % u128::from(self.width)) as u32
    }
}

/// An operation on `%a` and `%b` of type `T`, and its result where it has one. `%s` is `%b` modulo the width, and a
/// semicolon follows an instruction whose result is `%t`.
type Operation = (&'static str, fn(Int, Int) -> Option<u128>);

const OPERATIONS: &[Operation] = &[
    ("add T %a, %b", |a, b| Some(a.bits.wrapping_add(b.bits))),
    ("sub T %a, %b", |a, b| Some(a.bits.wrapping_sub(b.bits))),
    ("mul T %a, %b", |a, b| Some(a.bits.wrapping_mul(b.bits))),
    ("and T %a, %b", |a, b| Some(a.bits & b.bits)),
    ("or T %a, %b", |a, b| Some(a.bits | b.bits)),
    ("xor T %a, %b", |a, b| Some(a.bits ^ b.bits)),
    ("udiv T %a, %b", |a, b| a.bits.checked_div(b.bits)),
    ("urem T %a, %b", |a, b| a.bits.checked_rem(b.bits)),
    ("sdiv T %a, %b", |a, b| (!matches!(b.signed(), 0 | -1)).then(|| (a.signed() / b.signed()) as u128)),
    ("srem T %a, %b", |a, b| (!matches!(b.signed(), 0 | -1)).then(|| (a.signed() % b.signed()) as u128)),
    ("shl T %a, %s", |a, b| Some(a.bits << b.amount())),
    ("lshr T %a, %s", |a, b| Some(a.bits >> b.amount())),
    ("ashr T %a, %s", |a, b| Some((a.signed() >> b.amount()) as u128)),
    ("icmp slt T %a, %b; select i1 %t, T %a, T %b", |a, b| Some(a.signed().min(b.signed()) as u128)),
    ("icmp uge T %a, %b; select i1 %t, T %a, T %b", |a, b| Some(a.bits.max(b.bits))),
    ("call T @llvm.smax.T(T %a, T %b)", |a, b| Some(a.signed().max(b.signed()) as u128)),
    ("call T @llvm.umin.T(T %a, T %b)", |a, b| Some(a.bits.min(b.bits))),
    ("call T @llvm.abs.T(T %a, i1 false)", |a, _| Some(a.signed().unsigned_abs())),
    ("call T @llvm.ctpop.T(T %a)", |a, _| Some(a.bits.count_ones().into())),
    ("call T @llvm.ctlz.T(T %a, i1 false)", |a, _| Some((a.bits.leading_zeros() + a.width - 128).into())),
    ("call T @llvm.cttz.T(T %a, i1 false)", |a, _| Some(a.bits.trailing_zeros().min(a.width).into())),
    ("call T @llvm.bitreverse.T(T %a)", |a, _| Some(a.bits.reverse_bits() >> (128 - a.width))),
    ("call T @llvm.bswap.T(T %a)", |a, _| (a.width % 16 == 0).then(|| a.bits.swap_bytes() >> (128 - a.width))),
    ("call T @llvm.fshl.T(T %a, T %b, T %b)", |a, b| {
        Some(a.bits << b.amount() | b.bits >> 1 >> (a.width - 1 - b.amount()))
    }),
    ("call T @llvm.fshr.T(T %a, T %b, T %b)", |a, b| {
        Some(b.bits >> b.amount() | a.bits << 1 << (a.width - 1 - b.amount()))
    }),
    ("call T @llvm.uadd.sat.T(T %a, T %b)", |a, b| Some(a.bits.saturating_add(b.bits).min(a.unsigned_max()))),
    ("call T @llvm.usub.sat.T(T %a, T %b)", |a, b| Some(a.bits.saturating_sub(b.bits))),
    ("call T @llvm.sadd.sat.T(T %a, T %b)", |a, b| Some(a.saturate(a.signed().saturating_add(b.signed())))),
    ("call T @llvm.ssub.sat.T(T %a, T %b)", |a, b| Some(a.saturate(a.signed().saturating_sub(b.signed())))),
    ("call { T, i1 } @llvm.umul.with.overflow.T(T %a, T %b); extractvalue { T, i1 } %t, 1", |a, b| {
        Some(a.bits.checked_mul(b.bits).is_none_or(|product| product > a.unsigned_max()).into())
    }),
    ("call { T, i1 } @llvm.smul.with.overflow.T(T %a, T %b); extractvalue { T, i1 } %t, 1", |a, b| {
        Some(a.signed().checked_mul(b.signed()).is_none_or(|product| a.saturate(product) != product as u128).into())
    }),
    ("call { T, i1 } @llvm.sadd.with.overflow.T(T %a, T %b); extractvalue { T, i1 } %t, 1", |a, b| {
        Some(a.signed().checked_add(b.signed()).is_none_or(|sum| a.saturate(sum) != sum as u128).into())
    }),
];

/// Puts the result of each of `operations` steps, as four words.
pub fn integers(seed: u64, operations: usize) -> Program {
    let mut rng = Rng::with_seed(seed);
    let mut program = Program { rows: vec![Vec::new()], ..Program::default() };
    let mut pool: Vec<_> = (0..4).map(|_| hidden(&mut program, &mut rng)).collect();
    for _ in 0..operations {
        let any = rng.u32(1..=128);
        let width = rng.choice([1, 8, 16, 32, 33, 48, 64, 65, 96, 127, 128, any, any, any, any]).unwrap();
        let [(a, left), (b, right)] = [(); 2].map(|()| {
            let source = rng.choice(&pool).unwrap().clone();
            resize(&mut program, source, width, rng.bool())
        });
        let (template, model) = rng.choice(OPERATIONS).unwrap();
        let Some(bits) = model(left, right) else { continue };
        let amount = program.value(format!("urem i{width} {b}, {width}"));
        let text =
            template.replace('T', &format!("i{width}")).replace("%a", &a).replace("%b", &b).replace("%s", &amount);
        let name =
            text.split("; ").fold(String::new(), |last, instruction| program.value(instruction.replace("%t", &last)));
        let result = (name, Int::new(bits, if template.contains("overflow") { 1 } else { width }));

        let (wide, value) = resize(&mut program, result.clone(), 128, rng.bool());
        program.line(format!("put <4 x i32> = bitcast i128 {wide} to <4 x i32>"));
        program.rows[0].extend(bytemuck::cast::<u128, [u32; 4]>(value.bits));
        pool.push(result);
    }
    program
}

/// A value of 128 bits whose words are often at the edges, where carries happen.
fn hidden(program: &mut Program, rng: &mut Rng) -> (String, Int) {
    let words = [(); 4].map(|()| {
        let any = rng.u32(..);
        rng.choice([0, u32::MAX, 1 << 31, any, any, any]).unwrap()
    });
    let vector = (0..).zip(words).fold("poison".to_owned(), |vector, (lane, word)| {
        let word = program.hidden(word);
        program.value(format!("insertelement <4 x i32> {vector}, i32 {word}, i32 {lane}"))
    });
    (program.value(format!("bitcast <4 x i32> {vector} to i128")), Int::new(bytemuck::cast(words), 128))
}

fn resize(program: &mut Program, (name, value): (String, Int), width: u32, signed: bool) -> (String, Int) {
    let cast = match value.width.cmp(&width) {
        std::cmp::Ordering::Equal => return (name, value),
        std::cmp::Ordering::Greater => "trunc",
        std::cmp::Ordering::Less if signed => "sext",
        std::cmp::Ordering::Less => "zext",
    };
    let bits = if signed { value.signed() as u128 } else { value.bits };
    (program.value(format!("{cast} i{} {name} to i{width}", value.width)), Int::new(bits, width))
}
