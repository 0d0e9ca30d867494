// Parses the call that `triptych kernel --call` is given into arguments and buffers.
#pragma once

#include "compute/device/device.hpp"
#include "compute/language/front/program.hpp"

namespace triptych::language {

/// The initial contents of a Vec argument.
struct BufferContents {
    const Type* element = nullptr;
    std::size_t length = 0;
    std::vector<Bits> pattern;  ///< scalars that repeat until the Vec is full

    [[nodiscard]] Scalar scalar() const { return element->leaves()[0]; }
    /// The contents as they are uploaded. There is always at least one scalar.
    [[nodiscard]] std::vector<std::byte> bytes() const;
    /// The scalars that a buffer of this shape holds now.
    [[nodiscard]] std::vector<Bits> read(Device& device, const Buffer& buffer) const;
};

/// A function with its arguments. It points into the program.
struct Invocation {
    const Function* function = nullptr;
    std::vector<Bits> arguments{};  ///< laid out as `KernelLaunch::arguments`
    std::vector<BufferContents> buffers{};
};

/// Reads a call such as `main({x: 1.5, c: 1-2i}, [0; 1024])`. Throws CompileError at a fault in it.
Invocation parse_invocation(const CheckedProgram& program, const SourceText& call);

}  // namespace triptych::language
