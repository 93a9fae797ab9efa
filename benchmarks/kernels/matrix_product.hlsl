// Multiplies two square matrices, a tile at a time through workgroup memory.
[[vk::binding(0)]] RWStructuredBuffer<float> In;
[[vk::binding(1)]] RWStructuredBuffer<float> Out;

static const uint SIZE = 384;
static const uint TILE = 16;
groupshared float Left[TILE][TILE];
groupshared float Right[TILE][TILE];

[numthreads(16, 16, 1)]
void main(uint3 cell : SV_DispatchThreadID, uint3 local : SV_GroupThreadID) {
  float sum = 0;
  for (uint start = 0; start < SIZE; start += TILE) {
    Left[local.y][local.x] = In[cell.y * SIZE + start + local.x];
    Right[local.y][local.x] = In[SIZE * SIZE + (start + local.y) * SIZE + cell.x];
    GroupMemoryBarrierWithGroupSync();
    for (uint k = 0; k < TILE; ++k)
      sum += Left[local.y][k] * Right[k][local.x];
    GroupMemoryBarrierWithGroupSync();
  }
  Out[cell.y * SIZE + cell.x] = sum;
}
