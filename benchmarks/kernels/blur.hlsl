// A Gaussian blur of 7 by 7 pixels, clamped at the edges.
[[vk::binding(0)]] RWStructuredBuffer<float> In;
[[vk::binding(1)]] RWStructuredBuffer<float> Out;

static const int SIZE = 512;
static const float WEIGHTS[4] = {0.3125f, 0.234375f, 0.09375f, 0.015625f};

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float sum = 0;
  for (int dy = -3; dy <= 3; ++dy) {
    for (int dx = -3; dx <= 3; ++dx) {
      int x = clamp((int)id.x + dx, 0, SIZE - 1);
      int y = clamp((int)id.y + dy, 0, SIZE - 1);
      sum += In[y * SIZE + x] * WEIGHTS[abs(dx)] * WEIGHTS[abs(dy)];
    }
  }
  Out[id.y * SIZE + id.x] = sum;
}
