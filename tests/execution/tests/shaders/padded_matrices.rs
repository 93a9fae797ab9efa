//! Clang loads a matrix as one flat vector, though a constant buffer pads each of its rows to 16 bytes.

use execution_tests::shader::compute;
use execution_tests::vulkan::Resource;

const SHAPES: [[u32; 2]; 9] = [[2, 2], [2, 3], [2, 4], [3, 2], [3, 3], [3, 4], [4, 2], [4, 3], [4, 4]];

fn padded(element: &str, padding: u32) -> String {
    if padding == 0 { element.to_owned() } else { format!(r#"<{{ {element}, target("spirv.Padding", {padding}) }}>"#) }
}

fn matrix([rows, lanes]: [u32; 2]) -> String {
    let row = format!("<{lanes} x float>");
    if lanes == 4 {
        format!("[{rows} x {row}]")
    } else {
        format!("<{{ [{} x {}], {row} }}>", rows - 1, padded(&row, 16 - 4 * lanes))
    }
}

/// Runs `body` on a buffer that has a vector and then `@member`. Each word holds its own index.
#[track_caller]
fn read(member: &str, body: &str) -> Vec<f32> {
    let globals = format!(
        r#"%__cblayout_Scene = type <{{ <4 x float>, {member} }}>
        %Scene = type target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0)
        @Scene.cb = internal global %Scene poison
        @first = external hidden addrspace(12) global <4 x float>
        @member = external hidden addrspace(12) global {member}
        !hlsl.cbs = !{{!0}}
        !0 = !{{ptr @Scene.cb, ptr addrspace(12) @first, ptr addrspace(12) @member}}"#
    );
    let buffer = Resource::uniform(&Vec::from_iter((0..64).map(|word| word as f32)));
    compute(&globals, &format!("%scene = bind %Scene, 0\nstore %Scene %scene, ptr @Scene.cb\n{body}"))
        .input(&[2])
        .bind(0, &buffer)
        .run()
        .all()
}

fn words_from(start: u32, [rows, lanes]: [u32; 2]) -> Vec<f32> {
    (0..rows).flat_map(|row| (0..lanes).map(move |lane| (start + 4 * row + lane) as f32)).collect()
}

#[test]
fn every_shape_is_read_from_its_rows_deep_in_a_struct() {
    for shape @ [rows, lanes] in SHAPES {
        let flat = format!("<{} x float>", rows * lanes);
        let member = format!("<{{ <4 x float>, <{{ {} }}> }}>", matrix(shape));
        let body = format!(
            "put {flat} = load {flat}, ptr addrspace(12) getelementptr (i8, ptr addrspace(12) @member, i32 16), align 4"
        );
        assert_eq!(read(&member, &body), words_from(8, shape), "{shape:?}");
    }
}

#[test]
fn a_matrix_in_an_array_is_found_by_an_index_or_by_bytes() {
    for shape @ [rows, lanes] in [[3, 3], [2, 3], [4, 2]] {
        let flat = format!("<{} x float>", rows * lanes);
        let element = padded(&matrix(shape), 16 - 4 * lanes);
        for step in [element.clone(), format!("[{} x i8]", 16 * rows)] {
            let body = format!(
                "%index = call i32 @in(i32 0)
                %at = getelementptr {step}, ptr addrspace(12) @member, i32 %index
                put {flat} = load {flat}, ptr addrspace(12) %at, align 4"
            );
            // The last element has no padding, and so a type of its own.
            let member = format!("<{{ [2 x {element}], {} }}>", matrix(shape));
            assert_eq!(read(&member, &body), words_from(4 + 8 * rows, shape), "{shape:?} by {step}");
        }
    }
}

#[test]
fn one_row_is_still_one_row() {
    let body = "put <3 x float> = load <3 x float>, ptr addrspace(12) getelementptr (i8, ptr addrspace(12) @member, i32 16), align 4";
    assert_eq!(read(&matrix([3, 3]), body), [8.0, 9.0, 10.0]);
}
