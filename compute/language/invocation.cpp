#include "compute/language/invocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "compute/common/text.hpp"
#include "compute/language/front/parser.hpp"

namespace triptych::language {
namespace {

/// The largest Vec. An offset in bytes must fit an i32 on some drivers.
constexpr std::size_t max_buffer_bytes = std::size_t{1} << 31;

class ArgumentReader {
public:
    explicit ArgumentReader(const SourceText& call) : call_(call) {}

    void read(const Node& node, const Type& type, std::vector<Bits>& out) const {
        if (type.is_scalar()) {
            out.push_back(scalar(node, type));
        } else if (type.is_complex() && node.kind != Node::Kind::structure) {
            const std::array<double, 2> parts = complex(node, type);
            out.insert(out.end(), {to_bits(parts[0]), to_bits(parts[1])});
        } else if (type.kind == Type::Kind::array) {
            if (length_of(node, type) != type.length)
                refuse(node, type, "give it " + counted(type.length, "element"));
            for (std::size_t i = 0; i < type.length; ++i)
                read(node.children[node.kind == Node::Kind::list ? i : 0], *type.element, out);
        } else {
            read_fields(node, type, out);
        }
    }

    [[nodiscard]] BufferContents buffer(const Node& node, const Type& type) const {
        BufferContents contents{type.element, length_of(node, type), {}};
        if (contents.length > max_buffer_bytes / bytes_of(type.scalar) / type.element->size)
            refuse(node, type, "a Vec holds at most 2 GiB");
        for (const Node& element :
             std::span(node.children).first(node.kind == Node::Kind::list ? contents.length : 1))
            read(element, *type.element, contents.pattern);
        return contents;
    }

private:
    [[noreturn]] void refuse(const Node& node, const Type& type, std::string hint) const {
        throw CompileError(call_, node.at, "expected a value of type " + type.text(), std::move(hint));
    }

    [[nodiscard]] Bits scalar(const Node& node, const Type& type) const {
        if (type.is_bool()) {
            if (node.kind != Node::Kind::boolean) refuse(node, type, "write true or false");
            return to_bits(node.text == "true");
        }
        if (type.is_real() && node.kind == Node::Kind::unary && node.text == "-")
            return from_double(type.scalar, -to_double(type.scalar, scalar(node.children[0], type)));
        const std::string word = lower_case(node.text);
        if (type.is_real() && (word == "inf" || word == "infinity" || word == "nan"))
            return from_double(type.scalar, word == "nan" ? std::nan("") : HUGE_VAL);
        if (node.kind == Node::Kind::number && node.number.kind != Number::Kind::imaginary) {
            if (const std::optional<Bits> bits = node.number.as(type.scalar)) return *bits;
            // An integer may be spelled as a float, as in 1e6.
            const double value = from_bits<double>(*node.number.as(Scalar::f64));
            const Bits integer = from_double(type.scalar, value);
            if (std::abs(value) < 0x1p53 && to_double(type.scalar, integer) == value) return integer;
        }
        refuse(node, type,
               type.is_real()
                   ? "write a number that it holds, inf or nan"
                   : fmt::format("write a whole number from {} to {}",
                                 to_text(type.scalar, smallest(type.scalar)), largest(type.scalar)));
    }

    [[nodiscard]] std::array<double, 2> complex(const Node& node, const Type& type) const {
        if (node.kind == Node::Kind::number) {
            const double value = from_bits<double>(*node.number.as(Scalar::f64));
            return node.number.kind == Number::Kind::imaginary ? std::array{0.0, value}
                                                               : std::array{value, 0.0};
        }
        if (node.children.size() != 2 || (node.text != "+" && node.text != "-" && node.text != "complex"))
            refuse(node, type, "write it as 1.5-2i, or as {re: 1.5, im: -2}");
        const std::array<double, 2> a = complex(node.children[0], type);
        const std::array<double, 2> b = complex(node.children[1], type);
        if (node.text == "complex") return {a[0], b[0]};
        return node.text == "+" ? std::array{a[0] + b[0], a[1] + b[1]} : std::array{a[0] - b[0], a[1] - b[1]};
    }

    [[nodiscard]] std::size_t length_of(const Node& node, const Type& type) const {
        if (node.kind == Node::Kind::list) return node.children.size();
        if (node.kind != Node::Kind::repeat)
            refuse(node, type, "write it as [value; length], or as [1, 2, 3]");
        return scalar(node.children[1], {Type::Kind::scalar, Scalar::u32, 1});
    }

    void read_fields(const Node& node, const Type& type, std::vector<Bits>& out) const {
        if (node.kind != Node::Kind::structure)
            refuse(node, type,
                   fmt::format("write it as {{{}: ...}}", fmt::join(type.field_names(), ": ..., ")));
        for (const Node& given : node.children) {
            if (type.field(given.text) == nullptr) {
                throw CompileError(call_, given.at,
                                   fmt::format("{} has no field {}", type.name, quote(given.text)),
                                   suggest(given.text, type.field_names()));
            }
            if (&*std::ranges::find(node.children, given.text, &Node::text) != &given)
                throw CompileError(call_, given.at, quote(given.text) + " is given twice", "remove one");
        }
        for (const Field& field : type.fields) {
            const auto given = std::ranges::find(node.children, field.name, &Node::text);
            if (given != node.children.end()) {
                read(given->children[0], *field.type, out);
            } else if (field.initial.empty()) {
                throw CompileError(call_, node.at, "the field " + quote(field.name) + " is missing",
                                   "it has no default");
            } else {
                out.insert(out.end(), field.initial.begin(), field.initial.end());
            }
        }
    }

    const SourceText& call_;
};

}  // namespace

std::vector<std::byte> BufferContents::bytes() const {
    const std::size_t width = bytes_of(scalar());
    std::vector<std::byte> all(std::max<std::size_t>(1, length * element->size) * width);
    for (std::size_t at = 0, next = 0; at < all.size();
         at += width, next = next + 1 == pattern.size() ? 0 : next + 1)
        std::memcpy(&all[at], &pattern[next], width);
    return all;
}

std::vector<Bits> BufferContents::read(Device& device, const Buffer& buffer) const {
    if (bytes_of(scalar()) == 8) return device.download<Bits>(buffer, length * element->size);
    const std::vector<std::uint32_t> words = device.download<std::uint32_t>(buffer, length * element->size);
    return {words.begin(), words.end()};
}

Invocation parse_invocation(const CheckedProgram& program, const SourceText& call) {
    const Node node = parse_call(call);
    if (node.kind != Node::Kind::call && node.kind != Node::Kind::name)
        throw CompileError(call, node.at, "this is no call", "write it as f(1, -2.5)");
    Invocation invocation{program.find(node.text)};
    if (invocation.function == nullptr) {
        throw CompileError(
            call, node.at,
            fmt::format("{} has no function {}", program.source().place.text(), quote(node.text)),
            program.function_names().empty() ? "it has none at all"
                                             : suggest(node.text, program.function_names()));
    }
    const Function& function = *invocation.function;
    if (node.children.size() != function.parameters.size()) {
        throw CompileError(call, node.at,
                           fmt::format("{} takes {}, not {}", quote(node.text),
                                       counted(function.parameters.size(), "argument"), node.children.size()),
                           "it is " + function.signature(node.text));
    }
    const ArgumentReader reader(call);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        if (function.parameter(i).is_buffer()) {
            invocation.buffers.push_back(reader.buffer(node.children[i], function.parameter(i)));
            invocation.arguments.push_back(invocation.buffers.back().length);
        } else {
            reader.read(node.children[i], function.parameter(i), invocation.arguments);
        }
    }
    return invocation;
}

}  // namespace triptych::language
