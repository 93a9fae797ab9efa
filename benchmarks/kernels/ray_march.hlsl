// Marches a ray to a floor or to one of many spheres, and then another towards the light.
[[vk::binding(0)]] RWStructuredBuffer<float> In;
[[vk::binding(1)]] RWStructuredBuffer<float> Out;

static const uint SIZE = 512;

float clearance(float3 at) {
  if (at.y > 2.0f)
    return at.y - 1.5f;
  float3 cell = float3(frac(at.x * 0.25f) * 4.0f - 2.0f, at.y, frac(at.z * 0.25f) * 4.0f - 2.0f);
  return min(length(cell) - 1.0f, at.y + 1.0f);
}

// Returns the distance to a surface, or a negative number.
float march(float3 from, float3 direction, uint steps) {
  float travelled = 0.05f;
  for (uint step = 0; step < steps; ++step) {
    float room = clearance(from + direction * travelled);
    if (room < 0.002f)
      return travelled;
    travelled += room;
    if (travelled > 40.0f)
      break;
  }
  return -1.0f;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float3 eye = float3(In[0], 3.0f, In[1]);
  float3 direction = normalize(float3(id.x / (float)SIZE - 0.5f, 0.2f - id.y / (float)SIZE, 0.8f));
  float depth = march(eye, direction, 96);
  float shade = 0.9f;
  if (depth > 0.0f) {
    float3 hit = eye + direction * depth;
    shade = hit.y < -0.99f ? 0.4f : 0.7f;
    if (march(hit, float3(0.48f, 0.8f, -0.36f), 32) > 0.0f)
      shade *= 0.3f;
    shade *= exp(-0.02f * depth);
  }
  Out[id.y * SIZE + id.x] = shade;
}
