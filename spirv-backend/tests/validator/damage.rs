//! Damages a module in one place: one operand, or one instruction.

use std::collections::BTreeMap;
use std::ops::Range;

const HEADER_WORDS: usize = 5;

/// Steele, Lea and Flood's SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % limit as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// A valid module, split into instructions.
pub struct Original<'a> {
    words: &'a [u32],
    instructions: Vec<Range<usize>>,
    /// The same, grouped by opcode.
    kinds: Vec<Vec<Range<usize>>>,
}

pub struct Damaged {
    pub words: Vec<u32>,
    /// What was done, and where.
    pub description: String,
}

impl<'a> Original<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        let mut instructions = Vec::new();
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        let mut start = HEADER_WORDS;
        while let Some(&first) = words.get(start) {
            let range = start..start + (first >> 16) as usize;
            start = range.end;
            kinds.entry(first as u16).or_default().push(range.clone());
            instructions.push(range);
        }
        Self { words, instructions, kinds: kinds.into_values().collect() }
    }

    pub fn damage(&self, random: &mut Random) -> Damaged {
        loop {
            // Every opcode is as likely as any other, or else names, constants and loads would take most of the blows.
            let kind = random.pick(&self.kinds);
            let victim = random.pick(kind).clone();
            let peer = &self.words[random.pick(kind).clone()];
            let mut words = self.words.to_vec();
            let action = if victim.len() > 1 && random.below(3) > 0 {
                self.operand(&mut words[victim.clone()], peer, random)
            } else {
                self.instruction(&mut words, victim.clone(), random)
            };
            if words != self.words {
                let opcode = self.words[victim.start] as u16;
                return Damaged { words, description: format!("opcode {opcode} at word {}: {action}", victim.start) };
            }
        }
    }

    /// Changes one operand. `peer` has the same opcode, so its operands are plausible ones.
    fn operand(&self, instruction: &mut [u32], peer: &[u32], random: &mut Random) -> String {
        let position = 1 + random.below(instruction.len() - 1);
        let old = instruction[position];
        let bound = self.words[3] as usize;
        let new = match random.below(9) {
            0 => peer.get(position).copied().unwrap_or(0),
            1 => old.wrapping_add(*random.pick(&[1, u32::MAX])),
            2 => old ^ 1 << random.below(12),
            3 => random.below(16) as u32,
            4 => random.below(bound) as u32,
            _ => self.relative(old, random),
        };
        instruction[position] = new;
        format!("operand {position} changed from {old} to {new}")
    }

    /// A word that stands where `word` does in another instruction of the same kind, such as a label for a label.
    /// The result is often valid, which is what tests that no rule is too strict.
    fn relative(&self, word: u32, random: &mut Random) -> u32 {
        // An instruction's result is its first or second operand.
        let places = self.kinds.iter().flat_map(|kind| {
            let holds = move |position| kind.iter().any(|it| self.words[it.clone()].get(position) == Some(&word));
            (1..=2).filter(move |&position| holds(position)).map(move |position| (kind, position))
        });
        let places: Vec<_> = places.collect();
        if places.is_empty() {
            return 0;
        }
        let &(kind, position) = random.pick(&places);
        self.words[random.pick(kind).clone()].get(position).copied().unwrap_or(0)
    }

    fn instruction(&self, words: &mut Vec<u32>, victim: Range<usize>, random: &mut Random) -> String {
        let Range { start, end } = victim;
        match random.below(8) {
            0 | 1 => {
                words.drain(victim);
                "removed".into()
            }
            2 => {
                words.splice(end..end, self.words[victim].iter().copied());
                "repeated".into()
            }
            3 => {
                let next = self.words.get(end).map_or(0, |first| first >> 16) as usize;
                words[start..end + next].rotate_right(next);
                "swapped with the next".into()
            }
            4 => {
                let place = random.pick(&self.instructions).start;
                if place < end {
                    words[place..end].rotate_right(victim.len());
                } else {
                    words[start..place].rotate_left(victim.len());
                }
                format!("moved before word {place}")
            }
            5 if victim.len() > 1 && random.below(2) == 0 => {
                words[start] -= 1 << 16;
                words.remove(end - 1);
                "last operand removed".into()
            }
            5 => {
                let extra = random.below(self.words[3] as usize) as u32;
                words[start] += 1 << 16;
                words.insert(end, extra);
                format!("operand {extra} added")
            }
            // Neighbours in the numbering are mostly relatives, with operands of the same shape.
            _ => {
                let opcode = (words[start] as u16).saturating_add(random.below(9) as u16).saturating_sub(4);
                words[start] = words[start] & !0xffff | u32::from(opcode);
                format!("opcode changed to {opcode}")
            }
        }
    }
}
