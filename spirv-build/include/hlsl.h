// HLSL's library, for clang 23. The built-in front end puts it in front of each shader.
#pragma once
#pragma clang system_header

#if __clang_major__ < 23
#error HLSL needs clang 23
#endif

// Without debug info of their own, these functions take the line of their call.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#include "hlsl/types.h"
#include "hlsl/shapes.h"
#include "hlsl/operators.h"
#include "hlsl/arithmetic.h"
#include "hlsl/geometry.h"
#include "hlsl/bits.h"
#include "hlsl/invocations.h"
#include "hlsl/textures.h"
#include "hlsl/printing.h"
#pragma clang attribute pop
#pragma clang attribute pop
