#include "curve.h"

kernel void square(global float *values, float gain) {
    size_t i = get_global_id(0);
    values[i] = gain * CURVE(values[i]);
}
