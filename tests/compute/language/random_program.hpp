#pragma once

#include <cstdint>
#include <string>

namespace triptych::test {

/// The functions of one random program, whose entry is `p<seed>(input: u32) -> u32`. It has nested loops with
/// early exits, calls, arrays, a struct, and every operator and cast, on edge values too. Its loops are
/// short. The result is a hash of all its variables. Programs of different seeds may share a file.
std::string random_program(std::uint64_t seed, bool has_doubles);

}  // namespace triptych::test
