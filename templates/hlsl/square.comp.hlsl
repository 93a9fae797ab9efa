#include "curve.h"

[[vk::binding(0)]] RWStructuredBuffer<float> values;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    values[id.x] = CURVE(values[id.x]);
}
