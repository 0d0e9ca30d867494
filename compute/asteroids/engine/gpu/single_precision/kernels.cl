// The asteroid kernels in single precision, for devices that have no doubles or slow ones.
#define ASTEROIDS_IN_SINGLE_PRECISION
#include "compute/asteroids/engine/gpu/kernels.cl"
