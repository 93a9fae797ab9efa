// Sums each workgroup's numbers, halving their count at every step.
[[vk::binding(0)]] RWStructuredBuffer<float> In;
[[vk::binding(1)]] RWStructuredBuffer<float> Out;

groupshared float Sums[256];

[numthreads(256, 1, 1)]
void main(uint3 global : SV_DispatchThreadID, uint3 local : SV_GroupThreadID, uint3 group : SV_GroupID) {
  Sums[local.x] = In[global.x];
  GroupMemoryBarrierWithGroupSync();
  for (uint count = 128; count > 0; count >>= 1) {
    if (local.x < count)
      Sums[local.x] += Sums[local.x + count];
    GroupMemoryBarrierWithGroupSync();
  }
  if (local.x == 0)
    Out[group.x] = Sums[0];
}
