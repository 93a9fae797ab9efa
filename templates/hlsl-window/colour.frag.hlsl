// Red grows to the right, green grows downwards, and blue pulses.

struct Clock {
    float seconds;
};

[[vk::push_constant]] Clock clock;

float4 main([[vk::location(0)]] float2 uv : UV) : SV_Target {
    float wave = sin(clock.seconds);
    return float4(uv, wave * wave, 1);
}
