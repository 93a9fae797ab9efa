# Points a shell at the tools of scripts/install-tools. After `source scripts/tools.sh`, plain `cargo test` works.
SPIRV_TEST_TOOLS=$(realpath -m "${SPIRV_TEST_TOOLS:-$HOME/.cache/spirv-test-tools}")
export SPIRV_TEST_TOOLS

# These two folders hold links to just what the tests use, so no other program or library of the system is shadowed.
export PATH=$SPIRV_TEST_TOOLS/bin:$PATH
export LD_LIBRARY_PATH=$SPIRV_TEST_TOOLS/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# Vulkan is lavapipe, with subgroups of 8 on any processor. Its JIT looks for `cosf` and the like in the global scope.
export VK_DRIVER_FILES=$SPIRV_TEST_TOOLS/vulkan/share/vulkan/icd.d/lvp_icd.$(uname -m).json
export LP_NATIVE_VECTOR_WIDTH=256
export MESA_SHADER_CACHE_DISABLE=true
export LD_PRELOAD=libm.so.6
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/tmp}
export VK_LAYER_PATH=$SPIRV_TEST_TOOLS/workflow/share/vulkan/explicit_layer.d

# OpenCL is PoCL.
export OCL_ICD_VENDORS=$SPIRV_TEST_TOOLS/pocl/etc/OpenCL/vendors
export POCL_CACHE_DIR=$SPIRV_TEST_TOOLS/pocl-cache

# A cargo and a rustc that have the wasm32 target. Only the tests of shaders in Rust put them in PATH.
export SPIRV_TEST_RUST=$SPIRV_TEST_TOOLS/rust/bin
