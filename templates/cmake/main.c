#include <stdio.h>

#include "clear.spv.h"
#include "squares.spv.h"

/* An array and its size are the pCode and codeSize of a VkShaderModuleCreateInfo. */
static void describe(const char *name, const uint32_t *code, size_t size) {
    printf("%s: SPIR-V 1.%u, %zu bytes\n", name, (unsigned)(code[1] >> 8 & 0xff), size);
}

int main(void) {
    describe("clear", clear_spv, sizeof clear_spv);
    describe("squares", squares_spv, sizeof squares_spv);
    return 0;
}
