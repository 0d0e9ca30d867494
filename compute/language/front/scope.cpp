#include "compute/language/front/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/common/text.hpp"
#include "compute/language/front/checker.hpp"
#include "compute/language/front/lowering.hpp"

namespace triptych::language {
namespace {

template <typename Map>
std::vector<std::string_view> names_in(const Map& map) {
    std::vector<std::string_view> names;
    names.reserve(map.size());
    for (const auto& entry : map) names.push_back(entry.first);
    return names;
}

}  // namespace

template <typename Declared, typename Result>
void Scope::enter(std::vector<Declared>& declared, Items<Declared, Result>& items) const {
    for (Declared& one : declared) {
        const auto [first, is_new] = items.try_emplace(one.name, &one);
        if (!is_new) {
            fail(one.at, quote(one.name) + " is defined twice",
                 fmt::format("the first is on line {}; rename one", first->second.declared->at.line));
        }
    }
}

template <typename Declared, typename Result, typename Check>
const Result* Scope::find(Items<Declared, Result>& items, std::string_view name, Position used_at,
                          Check check) {
    const auto found = items.find(name);
    if (found == items.end()) return nullptr;
    Item<Declared, Result>& item = found->second;
    if (item.result) return &*item.result;
    if (item.is_in_progress) {
        fail(used_at, quote(name) + " depends on itself, and recursion is not allowed",
             std::is_same_v<Declared, Function> ? "a GPU has no call stack; use a loop" : "break the circle");
    }
    item.is_in_progress = true;
    const DepthGuard guard = nest(used_at);
    return &item.result.emplace(check(*item.declared));
}

Scope::Scope(Unit unit, TypeTable& types, Scope* library, unsigned& depth)
    : unit_(std::move(unit)), types_(types), library_(library), depth_(depth) {
    enter(unit_.functions, functions_);
    enter(unit_.structs, structs_);
    enter(unit_.constants, constants_);
}

void Scope::check_all() {
    for (const StructDeclaration& declared : unit_.structs) structure(declared.name, declared.at);
    for (const Declaration& declared : unit_.constants) constant(declared.name, declared.at);
    for (const Function& declared : unit_.functions) function(declared.name, declared.at);
}

void Scope::fail(Position at, std::string cause, std::string hint) const {
    throw CompileError(*unit_.source, at, std::move(cause), std::move(hint));
}

std::vector<std::string_view> Scope::function_names() const {
    return names_in(functions_);
}

std::vector<std::string_view> Scope::constant_names() const {
    return names_in(constants_);
}

const Function* Scope::function(std::string_view name, Position used_at) {
    const auto* found = find(functions_, name, used_at, [&](Function& declared) {
        Checker(*this, declared).check_function();
        return &declared;
    });
    return found != nullptr ? *found : nullptr;
}

const Type* Scope::structure(std::string_view name, Position used_at) {
    const auto* found =
        find(structs_, name, used_at, [&](StructDeclaration& declared) { return check_struct(declared); });
    return found != nullptr ? *found : nullptr;
}

const Constant* Scope::constant(std::string_view name, Position used_at) {
    const Constant* found = find(constants_, name, used_at, [&](Declaration& declared) {
        return evaluate(declared.value, declared.type.is_absent() ? nullptr : value_type(declared.type));
    });
    return found == nullptr && library_ != nullptr && !name.starts_with('_') ? library_->constant(name, {})
                                                                             : found;
}

Constant Scope::evaluate(Node& expression, const Type* wanted) {
    if (wanted == nullptr && expression.kind == Node::Kind::number && !expression.number.suffix &&
        expression.number.kind != Number::Kind::imaginary) {
        const Number& literal = expression.number;
        const Scalar type = literal.kind == Number::Kind::integer ? Scalar::i64 : Scalar::f64;
        return {types_.of(type), {literal.as(type).value_or(0)}, literal};
    }
    Function holder{"", expression.at};
    holder.body = std::move(expression);
    holder.result = wanted;
    Checker(*this, holder).check_function();
    if (holder.result->size == 0) fail(holder.at, "a constant needs a value", "give it one, such as 1.5");
    return {holder.result, compute_constant(holder, *unit_.source)};
}

Field Scope::check_field(Declaration& declared, std::size_t offset) {
    Field field{std::string(declared.name), value_type(declared.type), offset};
    if (!declared.value.is_absent()) field.initial = evaluate(declared.value, field.type).value;
    if (declared.range.empty()) return field;
    std::array<double, 2>& ends = field.range.emplace();
    for (std::size_t i = 0; i < ends.size(); ++i)
        ends.at(i) = from_bits<double>(evaluate(declared.range[i], types_.of(Scalar::f64)).value[0]);
    const bool rises = -1e30 <= ends[0] && ends[0] < ends[1] && ends[1] <= 1e30;
    if (!field.type->is_number() || !rises) {
        fail(declared.at, quote(declared.name) + " cannot have this range",
             "a range is for a number's slider, and rises, within 1e30 of 0: power: f64 = 3.0 in 2.0..8.0");
    }
    return field;
}

const Type* Scope::check_struct(StructDeclaration& declared) {
    if (types_.named(declared.name) != nullptr || declared.name == "Vec")
        fail(declared.at, quote(declared.name) + " is a built-in type", "give the struct another name");
    if (declared.fields.empty()) fail(declared.at, "a struct needs a field", "add one, such as x: f64");
    Type type{.kind = Type::Kind::structure, .name = std::string(declared.name)};
    for (Declaration& field : declared.fields) {
        if (type.field(field.name) != nullptr)
            fail(field.at, "the field " + quote(field.name) + " is declared twice", "rename one");
        type.size += type.fields.emplace_back(check_field(field, type.size)).type->size;
        type.depth = std::max(type.depth, type.fields.back().type->depth + 1);
        if (type.depth > max_type_depth) refuse_nesting(*unit_.source, field.at);
        if (type.size > max_value_size) {
            fail(field.at, fmt::format("a struct holds at most {} numbers", max_value_size),
                 "keep large data in a Vec");
        }
    }
    return types_.add(std::move(type));
}

const Type* Scope::array_type(const Type* element, Node& length) {
    const Position at = length.at;
    const Constant count = evaluate(length, nullptr);
    if (!count.type->is_integer() || count.value[0] == 0 || count.value[0] > max_value_size / element->size) {
        fail(at,
             fmt::format("an array's length is a whole number from 1, and it holds at most {} numbers in all",
                         max_value_size),
             "keep large data in a Vec");
    }
    if (element->depth >= max_type_depth) refuse_nesting(*unit_.source, at);
    return types_.array(element, count.value[0]);
}

const Type* Scope::value_type(Node& syntax) {
    const Type* found = type(syntax);
    if (found->is_buffer())
        fail(syntax.at, "a Vec cannot stand here", "it can only be a function's parameter");
    return found;
}

const Type* Scope::type(Node& syntax) {
    const DepthGuard guard = nest(syntax.at);
    if (syntax.kind == Node::Kind::array_type)
        return array_type(value_type(syntax.children[0]), syntax.children[1]);
    if (!syntax.children.empty()) {
        const Type* element = value_type(syntax.children[0]);
        const std::vector<Scalar> leaves = element->leaves();
        if (leaves[0] == Scalar::boolean || std::ranges::count(leaves, leaves[0]) != std::ssize(leaves)) {
            fail(syntax.at, "a Vec holds numbers of one type, and " + element->text() + " is not such",
                 "use a Vec for each type, and u32 for bool");
        }
        return types_.add({.kind = Type::Kind::buffer, .scalar = leaves[0], .element = element});
    }
    if (const Type* built_in = types_.named(syntax.text)) return built_in;
    if (const Type* declared = structure(syntax.text, syntax.at)) return declared;
    std::vector<std::string_view> known = names_in(structs_);
    known.insert(known.end(), scalar_names.begin(), scalar_names.end());
    known.emplace_back("complex");
    fail(syntax.at, "unknown type " + quote(syntax.text),
         syntax.text == "usize" ? "use u32; any integer can be an index" : suggest(syntax.text, known));
}

}  // namespace triptych::language
