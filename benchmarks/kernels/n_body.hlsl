// The pull on each body of all the others. A body is its position and its mass.
[[vk::binding(0)]] RWStructuredBuffer<float4> In;
[[vk::binding(1)]] RWStructuredBuffer<float4> Out;

static const uint BODIES = 4096;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float4 own = In[id.x];
  float3 pull = float3(0, 0, 0);
  for (uint index = 0; index < BODIES; ++index) {
    float4 other = In[index];
    float3 towards = other.xyz - own.xyz;
    float nearness = rsqrt(dot(towards, towards) + 0.01f);
    pull += towards * (other.w * nearness * nearness * nearness);
  }
  Out[id.x] = float4(pull, own.w);
}
