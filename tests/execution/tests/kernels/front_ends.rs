//! Kernels as Zig, Julia, SYCL and older versions of clang write them.

use bytemuck::Pod;
use execution_tests::kernel::{Argument, Range, bytes, compile_c, launch};
use execution_tests::tools::{compile, refusal, text};
use spirv_backend::Options;

const TRIPLE: &str = "target triple = \"spirv64\"\n";
const CL_MEM_OBJECT_IMAGE2D: u32 = 0x10f1;
const CL_FLOAT: u32 = 0x10de;

/// Runs `@test`, and returns its first argument, which has room for four words.
#[track_caller]
fn run<T: Pod>(ir: &str, others: impl IntoIterator<Item = Argument>) -> Vec<T> {
    let arguments: Vec<_> = [Argument::Buffer(vec![0; 16])].into_iter().chain(others).collect();
    let words = compile(&format!("{TRIPLE}{ir}"), &Options::default()).words;
    bytemuck::pod_collect_to_vec(&launch(&words, "test", Range::group(1), &arguments)[0])
}

fn two_texels() -> Argument {
    let data = bytes(&[1_f32, 2., 3., 4., 5., 6., 7., 8.]);
    Argument::Image { kind: CL_MEM_OBJECT_IMAGE2D, channel: CL_FLOAT, extent: [2, 1, 1], data }
}

#[test]
fn a_constant_in_address_space_0_is_indexed_and_passed() {
    let ir = "@primes = internal constant [4 x i16] [i16 2, i16 3, i16 5, i16 7]
        define internal spir_func i32 @at(ptr %table, i32 %index) noinline {
          %pointer = getelementptr i16, ptr %table, i32 %index
          %short = load i16, ptr %pointer
          %word = zext i16 %short to i32
          ret i32 %word
        }
        define spir_kernel void @test(ptr addrspace(1) %out, i32 %index) {
          %prime = call spir_func i32 @at(ptr @primes, i32 %index)
          store i32 %prime, ptr addrspace(1) %out
          ret void
        }";
    assert_eq!(run::<u32>(ir, [Argument::Value(bytes(&[3_u32]))])[0], 7);
}

#[test]
fn an_image_may_be_a_pointer_and_a_sampler_an_integer() {
    // The sampler has no normalised coordinates, clamps to the edge, and takes the nearest texel.
    let ir = r#"declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %image)
            !kernel_arg_access_qual !{!"none", !"read_only"} !kernel_arg_type !{!"float4*", !"image2d_t"} {
          %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
              ptr addrspace(1) %image, i32 18, <2 x i32> <i32 9, i32 0>)
          store <4 x float> %texel, ptr addrspace(1) %out
          ret void
        }"#;
    assert_eq!(run::<f32>(ir, [two_texels()]), [5.0, 6.0, 7.0, 8.0]);
}

/// PoCL cannot link these instructions, so this is only validated.
#[test]
fn an_instruction_yields_its_pair_through_sret() {
    let ir = "declare spir_func void @_Z18__spirv_ISubBorrowjj(ptr addrspace(4) sret({ i32, i32 }), i32, i32)
        define spir_kernel void @test(ptr addrspace(1) %out, i32 %x) {
          %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
          call spir_func void @_Z18__spirv_ISubBorrowjj(ptr addrspace(4) sret({ i32, i32 }) %generic, i32 %x, i32 5)
          ret void
        }";
    let text = text(&compile(&format!("{TRIPLE}{ir}"), &Options::default()));
    assert!(text.contains("OpISubBorrow") && text.contains("OpStore") && !text.contains(" Import"), "{text}");
}

#[test]
fn hints_qualifiers_and_alignments_reach_the_runtime() {
    let source = "kernel void test(global long *restrict out, volatile global int *flag, local long8 *scratch, int n) {
          #pragma nounroll
          for (int i = 0; i < n; i++) out[i] += *flag;
          scratch[get_local_id(0)] = out[0];
          barrier(CLK_LOCAL_MEM_FENCE);
          out[1] = scratch[n].s7;
        }";
    let text = text(&compile_c(source, "spirv64", "-O2"));
    for wanted in ["DontUnroll", "NoAlias", "Volatile", "Alignment 64"] {
        assert!(text.contains(wanted), "no {wanted} in:\n{text}");
    }
}

#[test]
fn too_many_parameters_are_the_kernel_s_fault() {
    let kernel = |count| {
        let parameters: Vec<_> = (0..count).map(|index| format!("i32 %p{index}")).collect();
        format!("{TRIPLE}define spir_kernel void @test({}) {{\n  ret void\n}}", parameters.join(", "))
    };
    assert_eq!(compile(&kernel(255), &Options::default()).reflection.entry_points[0].arguments.len(), 255);
    let message = refusal(&kernel(256), &Options::default());
    assert!(message.contains("255") && message.contains("test.ll:2") && !message.contains("bug"), "{message}");
}
