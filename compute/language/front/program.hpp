#pragma once

#include "compute/language/front/syntax.hpp"

namespace triptych::language {

/// A kernel file that has been parsed and has passed the type checker. Copies are cheap, and any thread may
/// use them.
class CheckedProgram {
public:
    /// Throws CompileError.
    explicit CheckedProgram(SourceText source);

    [[nodiscard]] const SourceText& source() const;
    /// Null if there is none of that name.
    [[nodiscard]] const Function* find(std::string_view name) const;
    [[nodiscard]] std::vector<std::string_view> function_names() const;

private:
    struct Parts;

    std::shared_ptr<const Parts> parts_;
};

}  // namespace triptych::language
