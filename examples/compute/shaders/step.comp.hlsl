// Advances falling particles by one time step.

struct Particle {
    float3 position;
    float age;
    float3 velocity;
    float drag;
};

struct Step {
    float seconds;
    uint count;
};
[[vk::push_constant]] Step tick;

[[vk::binding(0, 0)]] cbuffer World {
    float3 gravity;
    float floor_height;
};
[[vk::binding(0, 1)]] RWStructuredBuffer<Particle> particles;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    if (id.x >= tick.count)
        return;
    Particle particle = particles[id.x];
    particle.velocity += (gravity - particle.drag * particle.velocity) * tick.seconds;
    particle.position += particle.velocity * tick.seconds;
    particle.position.y = max(particle.position.y, floor_height);
    particle.age += tick.seconds;
    particles[id.x] = particle;
}
