#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace triptych::stand_in {

/// What memory holds that nobody may rely on. As a float it is far from any count, and as a cell no usual
/// state.
constexpr std::byte garbage{0x4D};

/// These need a current OpenGL context, and a buffer that exists.
std::size_t gl_buffer_size(unsigned name);
std::vector<std::byte> read_gl_buffer(unsigned name);
void write_gl_buffer(unsigned name, std::span<const std::byte> bytes);

/// While another API has a buffer, OpenGL sees garbage in it, and must not change that.
void spoil_gl_buffer(unsigned name);
void require_untouched(unsigned name, std::size_t bytes);

}  // namespace triptych::stand_in
