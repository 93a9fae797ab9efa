// Shared by HLSL and OpenCL C. Saving it recompiles the files that include it.
#define CURVE(x) ((x) * (x))
