// The same kernels, for devices that have no doubles or slow ones.
#define ASTEROIDS_IN_SINGLE_PRECISION
#include "compute/asteroids/engine/gpu/kernels.cl"
