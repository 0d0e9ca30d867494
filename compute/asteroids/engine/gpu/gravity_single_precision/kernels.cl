// The kernels of the tree of gravity in single precision.
#define ASTEROIDS_IN_SINGLE_PRECISION
#include "compute/asteroids/engine/gpu/gravity/kernels.cl"
