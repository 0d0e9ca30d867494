// The front end's interface: source text in, checked functions out.
#pragma once

#include "compute/language/front/syntax.hpp"

namespace triptych::language {

/// A kernel file that has been parsed and has passed the type checker. Copies are cheap, and any thread may
/// use them.
class CheckedProgram {
public:
    /// Parses and checks the source. Throws CompileError.
    explicit CheckedProgram(SourceText source);

    [[nodiscard]] const SourceText& source() const;
    /// The function with that name, or null.
    [[nodiscard]] const Function* find(std::string_view name) const;
    [[nodiscard]] std::vector<std::string_view> function_names() const;

private:
    struct Parts;

    std::shared_ptr<const Parts> parts_;
};

}  // namespace triptych::language
