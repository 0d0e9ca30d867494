// What the stand-in libraries export beside their API, for tests to find with dlsym.
#pragma once

#include <cstdint>

extern "C" {

/// After `skip` more calls of `function`, makes the next one return `code` and do nothing. A code that means
/// a lost device goes on being returned until the last context is released. With code 0 that call and all
/// later ones report success, as if the call had been removed from the program. An empty name ends the plan.
void stand_in_fail(const char* function, int skip, int code);
/// Whether that call has happened.
bool stand_in_has_failed();
int stand_in_live_objects();
/// Counts the calls of `function` since the library was loaded.
int stand_in_calls(const char* function);

/// Only the CUDA stand-in has these. It counts the PTX instructions that warps issue between the two calls.
void stand_in_start_counting();
/// `longest_chain` is the sum, over the launches, of what the slowest block issues one after another.
void stand_in_stop_counting(std::uint64_t* warp_instructions, std::uint64_t* longest_chain);
}
