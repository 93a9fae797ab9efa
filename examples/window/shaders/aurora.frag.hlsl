// Northern lights over a mountain lake.

struct Frame {
    float seconds;
    float aspect;
};
[[vk::push_constant]] Frame frame;

[[vk::binding(0, 0)]] cbuffer Palette {
    float4 lower_glow;
    float4 upper_glow;
    float4 night;
};

static float random(float2 cell) {
    uint2 bits = uint2(int2(cell));
    uint h = bits.x * 0x9e3779b1u ^ bits.y * 0x85ebca77u;
    h = (h ^ (h >> 15)) * 0xc2b2ae3du;
    return float((h ^ (h >> 13)) >> 8) / 16777216.0;
}

static float wobble(float x, float seed) {
    float cell = floor(x), along = x - cell;
    return lerp(random(float2(cell, seed)), random(float2(cell + 1, seed)), along * along * (3 - 2 * along));
}

// Each curtain has a bright, folded hem, and fades upwards in rays.
static float3 curtains(float2 p) {
    float3 light = 0;
    float t = frame.seconds;
    for (int i = 0; i < 4; i++) {
        float depth = float(i), x = p.x * (1 + 0.3 * depth) + 7 * depth;
        float hem = 0.37 - 0.065 * depth + 0.09 * sin(2.1 * x + 0.21 * t) + 0.11 * wobble(2.6 * x - 0.13 * t, depth);
        float above = p.y - hem;
        float leaning = x * (1 + 0.1 * above) + 0.05 * sin(9 * x + 0.6 * t);
        float rays = 0.6 * wobble(21 * leaning + 0.5 * t, depth + 9) + 0.4 * wobble(67 * leaning - 0.9 * t, depth + 19);
        float strength = wobble(1.7 * x + 0.1 * t, depth + 29);
        float glow = above < 0 ? exp(55 * above) : exp(-above * (15 - 9 * rays));
        float3 colour = lerp(lower_glow.rgb, upper_glow.rgb, saturate(4 * above));
        light += colour * (glow * (0.35 + rays) + 0.04 * exp(-7 * abs(above))) * strength * strength;
    }
    return light;
}

static float stars(float2 p) {
    float2 cell = floor(p * 60);
    float2 centre = 0.2 + 0.6 * float2(random(cell + 400), random(cell + 800));
    float brightness = pow(random(cell), 22.0) * (0.8 + 0.2 * sin(3 * frame.seconds + 40 * centre.x));
    return 2 * brightness * saturate(1 - 6 * length(p * 60 - cell - centre));
}

static float ridge(float x, float seed) {
    float height = 0, scale = 1;
    for (int octave = 0; octave < 5; octave++) {
        height += abs(frac(x * scale + seed + 0.6 * wobble(x * scale, seed)) - 0.5) / scale;
        scale *= 2.3;
    }
    return height;
}

// What lies above the water. `p.y` is 0 at the shore.
static float3 scenery(float2 p) {
    float3 colour = night.rgb * (0.3 + 2.5 * exp(-5 * p.y)) + curtains(p) + stars(p);
    float3 snow = (night.rgb + 0.02 * lower_glow.rgb) * (0.5 + 4 * p.y);
    colour = lerp(colour, snow, saturate(500 * (0.3 * ridge(1.3 * p.x, 3.2) + 0.01 - p.y)));
    return lerp(colour, 0.15 * night.rgb, saturate(500 * (0.15 * ridge(1.9 * p.x, 7.7) - 0.015 - p.y)));
}

float4 main([[vk::location(0)]] float2 uv : UV) : SV_Target {
    float2 p = float2((uv.x - 0.5) * frame.aspect, 0.7 - uv.y);
    float reflected = 1;
    if (p.y < 0) {
        float ripple = wobble(9 / (0.06 - p.y) + 1.5 * frame.seconds + 2 * wobble(5 * p.x, 50), 40) - 0.5;
        p = float2(p.x + 0.09 * p.y * ripple, -1.7 * p.y);
        reflected = 0.4;
    }
    return float4(1 - exp(-1.5 * reflected * scenery(p)), 1);
}
