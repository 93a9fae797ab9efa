// One triangle that covers the window. `uv` runs from 0 to 1 across it.

struct Corner {
    float4 position : SV_Position;
    [[vk::location(0)]] float2 uv : UV;
};

Corner main(uint index : SV_VertexID) {
    Corner corner;
    corner.uv = float2((index << 1) & 2, index & 2);
    corner.position = float4(corner.uv * 2 - 1, 0, 1);
    return corner;
}
