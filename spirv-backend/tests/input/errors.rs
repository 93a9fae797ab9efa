//! Each `.ll` file here holds programs with `; ---` between them. A line that ends in `;~ words` must get an error
//! whose message or advice has those words, and no other line may get one.

use crate::compile;

fn check(programs: &str) {
    let mut mismatches = Vec::new();
    for program in programs.split("; ---") {
        let expected: Vec<_> =
            (1..).zip(program.lines()).filter_map(|(line, text)| Some((line, text.split_once(";~ ")?.1))).collect();
        let program = format!(";{program}");
        let error = compile(&program).err();
        let found = error.iter().flat_map(|error| &error.diagnostics);
        let agree = found.clone().count() == expected.len()
            && found.zip(&expected).all(|(diagnostic, (line, words))| {
                diagnostic.location.as_ref().is_some_and(|at| at.line == *line)
                    && (diagnostic.message.contains(words) || diagnostic.help.iter().any(|help| help.contains(words)))
            });
        if !agree {
            mismatches.push(format!("{program}\n{}", error.map_or("compiled".into(), |error| error.to_string())));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n\n"));
}

#[test]
fn ill_formed_ir_is_reported_where_it_stands() {
    check(include_str!("ill_formed.ll"));
}

#[test]
fn what_vulkan_cannot_express_is_reported_where_it_is_reachable() {
    check(include_str!("inexpressible.ll"));
}

#[test]
fn an_error_looks_like_rustcs() {
    let error =
        compile("define void @main() #0 {\n  %\"é\" = add i32 %cuont, 1\n  %count = add i32 1, 1\n  ret void\n}");
    let expected = "\
error: `%cuont` is not defined in this function
 --> shader.ll:2:18
  |
2 |   %\"é\" = add i32 %cuont, 1
  |                  ^^^^^^
  |
  = help: did you mean `%count`?";
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn debug_info_gives_the_original_position() {
    let error = compile(
        r#"declare void @missing()
        define void @main() #0 !dbg !2 {
          call void @missing(), !dbg !3
          ret void
        }
        !1 = !DIFile(filename: "blur.hlsl", directory: "")
        !2 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 4)
        !3 = !DILocation(line: 7, column: 12, scope: !2)"#,
    );
    crate::assert_refused(error, &["shader.ll:3:", "compiled from blur.hlsl:7:12"]);
}
