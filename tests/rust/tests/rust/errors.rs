//! What rustc accepts and no shader can do. `refused/` marks each line that an error must show.

use std::fs;
use std::path::Path;

use crate::modules::{Built, PACKAGE};

#[test]
fn errors_show_the_rust_line_and_no_mangled_name() {
    let folder = Path::new(PACKAGE).join("refused");
    let Built { modules, errors } = Built::new(&folder);
    assert_eq!(Vec::from_iter(modules.keys()), ["never_reached"], "{errors}");
    for mangled in ["_ZN", "_RN", "$LT$", "spirv.variable", "spirv.entry", "spirv.call", "__spirv_entry"] {
        assert!(!errors.contains(mangled), "`{mangled}` is in:\n{errors}");
    }

    let source = fs::read_to_string(folder.join("src/lib.rs")).unwrap();
    let marks = (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.split_once("// error: ")?.1)));
    for (number, words) in marks {
        let mut at_line = errors.split("\nerror").filter(|error| error.contains(&format!("lib.rs:{number}")));
        let says_so = at_line.any(|error| error.lines().next().unwrap().contains(words));
        assert!(says_so, "no error at line {number} says `{words}`:\n{errors}");
    }
}
