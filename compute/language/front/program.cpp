#include "compute/language/front/program.hpp"

#include <algorithm>

#include "compute/common/assets.hpp"
#include "compute/language/front/parser.hpp"
#include "compute/language/front/scope.hpp"

namespace triptych::language {

struct CheckedProgram::Parts {
    explicit Parts(SourceText source)
        : library(parse_unit({std::string(asset("assets/kernels/library.kernel")),
                              SourceLocation("the built-in library")}),
                  types, nullptr, depth),
          scope(parse_unit(std::move(source)), types, &library, depth) {
        scope.check_all();
    }

    TypeTable types;
    unsigned depth = 0;
    Scope library;
    Scope scope;
};

CheckedProgram::CheckedProgram(SourceText source) : parts_(std::make_shared<Parts>(std::move(source))) {}

const SourceText& CheckedProgram::source() const {
    return *parts_->scope.unit().source;
}

const Function* CheckedProgram::find(std::string_view name) const {
    const std::vector<Function>& functions = parts_->scope.unit().functions;
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found != functions.end() ? &*found : nullptr;
}

std::vector<std::string_view> CheckedProgram::function_names() const {
    return parts_->scope.function_names();
}

}  // namespace triptych::language
