// Times a device: each iteration is 16 multiply-adds of the type `real`. It is both OpenCL C and GLSL.
#ifdef __OPENCL_VERSION__
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define TO(type, value) ((type)(value))
#define INDEX get_global_id(0)
__kernel void multiply_adds(uint iterations, __global float* sink) {
#else
#define TO(type, value) type(value)
#define INDEX gl_GlobalInvocationID.x
layout(local_size_x = 128) in;
layout(std140, binding = 0) uniform Inputs { uint iterations; };
layout(std430, binding = 1) buffer Sink { float sink[]; };
void main() {
#endif
    real step = TO(real, 1.0f / TO(float, INDEX + 8u));
    real a = step, b = a + step, c = b + step, d = c + step;
    for (uint iteration = 0u; iteration < iterations; ++iteration) {
        a = a * a + step; b = b * b + step; c = c * c + step; d = d * d + step;
        a = a * a + step; b = b * b + step; c = c * c + step; d = d * d + step;
        a = a * a + step; b = b * b + step; c = c * c + step; d = d * d + step;
        a = a * a + step; b = b * b + step; c = c * c + step; d = d * d + step;
    }
    // The sum is never negative, which the compiler cannot know.
    float sum = TO(float, a + b + c + d - step);
    if (sum < 0.0f) sink[0] = sum;
}
