//! The validator, beside Khronos' `spirv-val`, on the modules in `modules/` and on damaged copies of them.

mod damage;
mod khronos;
mod messages;
mod scale;

use spirv_backend::validate::{Environment, Invalid, InvalidKind, disassemble, validate, words_from_bytes};

use damage::{Original, Random};

const DAMAGES_PER_MODULE: usize = 200;

macro_rules! modules {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("modules/", $name, ".spvasm")))),*] };
}

/// Names and sources. Each starts with a comment that names its environment.
const MODULES: &[(&str, &str)] = modules![
    "buffers",
    "flow",
    "fragments",
    "graphics",
    "images",
    "kernel",
    "library",
    "matrices",
    "meshes",
    "patches",
    "pointers",
    "queries",
    "rays",
    "waves"
];

/// Those that go beyond plain compute, vertex and fragment shaders and kernels.
const EXTENDED: &[&str] = &["fragments", "matrices", "meshes", "patches", "queries", "rays"];

/// Whether this is a rule of Vulkan or of an extension that `spirv-val` does not apply in this module.
fn is_beyond_spirv_val(module: &str, error: &Invalid) -> bool {
    let subjects: &[&str] = match module {
        "meshes" => &["Location", "location", "PerPrimitiveEXT"],
        "patches" => &["an array of vertices"],
        "queries" => &["its format"],
        "rays" => &["Offset", "aligned"],
        _ => &[],
    };
    subjects.iter().any(|subject| error.rule().contains(subject))
}

fn environment_of(source: &str) -> Environment {
    source.trim_start_matches("; ").split_once(':').unwrap().0.parse().unwrap()
}

fn assembled() -> impl Iterator<Item = (&'static str, Vec<u32>, Environment)> {
    MODULES.iter().map(|&(name, source)| {
        let environment = environment_of(source);
        (name, khronos::assemble(source, environment), environment)
    })
}

#[test]
fn valid_modules_pass() {
    for (name, words, environment) in assembled() {
        assert_eq!(khronos::validate(&words, environment), Some(Ok(())), "{name}");
        assert_eq!(validate(&words, environment), Ok(()), "{name}");
        assert_eq!(validate(&words, Environment::infer(&words)), Ok(()), "{name}");
    }
}

/// What became of the damaged copies of some modules.
#[derive(Default)]
struct Verdicts {
    accepted: usize,
    caught: usize,
    missed: Vec<String>,
    wrongly_rejected: Vec<String>,
}

impl Verdicts {
    fn add(&mut self, name: &str, words: &[u32], environment: Environment) {
        let original = Original::new(words);
        let mut random = Random(1);
        for _ in 0..DAMAGES_PER_MODULE {
            let damaged = original.damage(&mut random);
            let report = |error: &dyn std::fmt::Display| format!("{name}, {}: {error}", damaged.description);
            match (validate(&damaged.words, environment), khronos::validate(&damaged.words, environment)) {
                (Ok(()), Some(Ok(()))) => self.accepted += 1,
                (Err(_), Some(Err(_))) => self.caught += 1,
                (Ok(()), Some(Err(theirs))) => self.missed.push(report(&theirs)),
                (Err(ours), Some(Ok(()))) if is_beyond_spirv_val(name, &ours) => {}
                (Err(ours), Some(Ok(()))) => self.wrongly_rejected.push(report(&ours)),
                (_, None) => {}
            }
        }
    }
}

/// Each half is judged alone, so that neither can make up for the other.
fn compare_with_spirv_val(is_chosen: impl Fn(&str) -> bool) {
    let mut verdicts = Verdicts::default();
    for (name, words, environment) in assembled().filter(|(name, ..)| is_chosen(name)) {
        verdicts.add(name, &words, environment);
    }
    let Verdicts { accepted, caught, missed, wrongly_rejected } = verdicts;
    let invalid = caught + missed.len();
    println!("both accept {accepted}; we reject {caught} of the {invalid} that spirv-val rejects");
    assert!(wrongly_rejected.is_empty(), "spirv-val accepts:\n{}", wrongly_rejected.join("\n"));
    assert!(caught * 100 >= invalid * 99, "only spirv-val rejects:\n{}", missed.join("\n"));
    assert!(accepted >= 50 && invalid >= 500, "the damage must yield modules of both kinds");
}

#[test]
fn damaged_basic_modules_get_the_verdict_of_spirv_val() {
    compare_with_spirv_val(|name| !EXTENDED.contains(&name));
}

#[test]
fn damaged_extended_modules_get_the_verdict_of_spirv_val() {
    compare_with_spirv_val(|name| EXTENDED.contains(&name));
}

/// Needs no tool for each copy, so it can try many more, and pile one damage on another.
#[test]
fn repeated_damage_gets_an_error_and_no_panic() {
    for (name, words, environment) in assembled() {
        let mut random = Random(2);
        let mut rejected = 0;
        for _ in 0..500 {
            let damaged = (0..3).fold(words.clone(), |words, _| Original::new(&words).damage(&mut random).words);
            let verdict = validate(&damaged, environment);
            assert!(disassemble(&damaged).is_ok() || verdict.is_err(), "{name}: a valid module must disassemble");
            rejected += usize::from(verdict.is_err());
        }
        assert!(rejected > 450, "{name}: {rejected}");
    }
}

#[test]
fn a_module_cut_short_is_rejected() {
    let (_, words, environment) = assembled().next().unwrap();
    let bytes = khronos::bytes(&words);
    for length in 0..bytes.len() {
        let verdict = words_from_bytes(&bytes[..length]).and_then(|words| validate(&words, environment));
        assert!(verdict.is_err(), "{length} bytes");
    }
}

#[test]
fn bytes_are_read_in_either_order() {
    let (_, words, _) = assembled().next().unwrap();
    let swapped: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(words_from_bytes(&swapped), Ok(words));
    let error = words_from_bytes(b"define void @main() {").unwrap_err();
    assert_eq!(error.to_string(), "this is not SPIR-V: it does not start with the magic number");
}

#[test]
fn an_error_says_how_far_the_module_got() {
    let kind = |words: &[u32]| validate(words, Environment::Vulkan(3)).unwrap_err().kind();
    let header = [0x0723_0203, 0x0001_0000, 0, 1, 0];
    assert_eq!(kind(&header[1..]), InvalidKind::NotSpirv);
    assert_eq!(kind(&header[..3]), InvalidKind::Malformed);
    assert_eq!(kind(&header), InvalidKind::BrokenRule);
}

#[test]
fn a_disassembly_assembles_to_the_same_words() {
    for (name, words, environment) in assembled() {
        assert_eq!(khronos::assemble(&disassemble(&words).unwrap(), environment), words, "{name}");
    }
}
