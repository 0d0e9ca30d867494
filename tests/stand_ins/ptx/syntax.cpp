#include "tests/stand_ins/ptx/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <utility>

#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in::ptx {
namespace {

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$' ||
           letter == '%' || letter == '.';
}

/// Splits the text into words, strings and single marks, and leaves out comments and line information.
class Tokens {
public:
    explicit Tokens(std::string_view text) : rest_(text) { take(); }

    /// Empty at the end.
    [[nodiscard]] std::string_view next() const { return next_; }
    [[nodiscard]] int line() const { return line_; }

    std::string take() {
        std::string taken(next_);
        for (scan(); next_ == ".loc" || next_ == ".file"; scan()) drop(rest_.find('\n'));
        return taken;
    }
    bool accept(std::string_view token) {
        if (next_.empty()) fail("the text ends too soon");
        if (next_ != token) return false;
        take();
        return true;
    }
    void expect(std::string_view token) {
        if (!accept(token)) fail(fmt::format("expected `{}`, found `{}`", token, next_));
    }
    void skip_past(std::string_view token) {
        while (!accept(token)) take();
    }
    [[noreturn]] void fail(std::string_view cause) const {
        stop(fmt::format("PTX line {}: {}", line_, cause));
    }

private:
    std::string_view drop(std::size_t length) {
        const std::string_view dropped = rest_.substr(0, length);
        line_ += static_cast<int>(std::ranges::count(dropped, '\n'));
        rest_.remove_prefix(dropped.size());
        return dropped;
    }

    void scan() {
        drop(rest_.find_first_not_of(" \t\r\n"));
        while (rest_.starts_with("//") || rest_.starts_with("/*")) {
            drop(rest_[1] == '/' ? rest_.find('\n') : rest_.find("*/") + 2);
            drop(rest_.find_first_not_of(" \t\r\n"));
        }
        std::size_t length = rest_.starts_with('"') ? rest_.find('"', 1) + 1 : 0;
        while (length < rest_.size() && (is_in_word(rest_[length]) || rest_.substr(length, 2) == "::"))
            length += rest_[length] == ':' ? 2U : 1U;
        next_ = drop(std::max<std::size_t>(length, 1));
    }

    std::string_view rest_;
    std::string_view next_;
    int line_ = 1;
};

class Parser {
public:
    Parser(std::string_view text, Module& module) : tokens_(text), module_(module) {}

    void read_module() {
        while (!tokens_.next().empty()) {
            if (tokens_.accept(".version")) {
                const std::string version = tokens_.take();
                module_.isa_version =
                    10 * std::stoi(version) + std::stoi(version.substr(version.find('.') + 1));
            } else if (tokens_.accept(".target")) {
                module_.architecture = std::stoi(tokens_.take().substr(3));
                while (tokens_.accept(",")) tokens_.take();
            } else if (tokens_.accept(".address_size")) {
                tokens_.expect("64");
            } else if (tokens_.accept(".section")) {
                tokens_.skip_past("}");
            } else if (tokens_.next() == ".entry" || tokens_.next() == ".func") {
                read_function();
            } else if (!tokens_.accept(".visible") && !tokens_.accept(".extern") &&
                       !tokens_.accept(".weak")) {
                read_declarations(module_.variables);
            }
        }
    }

private:
    using Names = std::map<std::string, Declaration, std::less<>>;

    /// term = ["-"] word | "generic(" word ")"
    std::string read_term() {
        if (tokens_.accept("-")) return "-" + tokens_.take();
        if (!tokens_.accept("generic")) return tokens_.take();
        tokens_.expect("(");
        std::string name = tokens_.take();
        tokens_.expect(")");
        return name;
    }

    std::vector<std::string> read_terms(std::string_view end) {
        std::vector<std::string> terms;
        while (!tokens_.accept(end)) {
            terms.push_back(read_term());
            tokens_.accept(",");
        }
        return terms;
    }

    /// head = space {".align" number | ".v2" | ".v4" | type | attribute}
    Declaration read_head() {
        if (!tokens_.next().starts_with('.')) tokens_.fail(fmt::format("`{}` is unknown", tokens_.next()));
        Declaration head{.space = tokens_.take().substr(1)};
        std::size_t width = 1;
        bool is_pointer = false;  // then the alignment is that of what it points to
        while (tokens_.next().starts_with('.')) {
            const std::string word = tokens_.take().substr(1);
            if (word.ends_with("align")) {
                const std::size_t alignment = std::stoul(tokens_.take());
                if (!is_pointer && word == "align") head.alignment = alignment;
            }
            if (word == "v2" || word == "v4") width = std::stoul(word.substr(1));
            if (Type::named(word).kind != 0) head.type = Type::named(word);
            is_pointer = is_pointer || word.starts_with("ptr");
        }
        if (head.type.kind == 0) tokens_.fail(fmt::format("`.{}` is unknown, or lacks a type", head.space));
        head.bytes = width * head.type.bits / 8;
        head.alignment = std::max(head.alignment, head.bytes);
        return head;
    }

    /// declarator = name ["<" number ">"] {"[" [number] "]"} ["=" (term | "{" terms "}")]
    std::string read_declarator(Declaration declared, Names& names) {
        declared.name = tokens_.take();
        if (tokens_.accept("<")) {
            declared.name += '<';
            tokens_.skip_past(">");
        }
        while (tokens_.accept("[")) {
            declared.bytes *= tokens_.next() == "]" ? 0 : std::stoul(tokens_.take());
            tokens_.expect("]");
        }
        if (tokens_.accept("="))
            declared.values = tokens_.accept("{") ? read_terms("}") : std::vector{read_term()};
        declared.bytes = std::max(declared.bytes, declared.values.size() * declared.type.bits / 8);
        names[declared.name] = declared;
        return declared.name;
    }

    /// declarations = head declarator {"," declarator} ";"
    void read_declarations(Names& names) {
        const Declaration head = read_head();
        read_declarator(head, names);
        while (tokens_.accept(",")) read_declarator(head, names);
        tokens_.expect(";");
    }

    /// parameters = ["(" {head declarator [","]} ")"]
    std::vector<std::string> read_parameters(Function& function) {
        std::vector<std::string> parameters;
        if (!tokens_.accept("(")) return parameters;
        while (!tokens_.accept(")")) {
            parameters.push_back(read_declarator(read_head(), function.scopes[0].names));
            tokens_.accept(",");
        }
        return parameters;
    }

    /// function = (".entry" | ".func") parameters name parameters {hint} (";" | block)
    void read_function() {
        Function function;
        function.is_kernel = tokens_.take() == ".entry";
        function.results = read_parameters(function);
        const std::string name = tokens_.take();
        function.parameters = read_parameters(function);
        while (!tokens_.accept("{")) {
            if (tokens_.take() == ";") return;
        }
        read_block(function, 0);
        module_.functions[name] = std::move(function);
    }

    /// block = "{" {block | pragma | declarations | statement} "}"
    void read_block(Function& function, std::size_t scope) {
        while (!tokens_.accept("}")) {
            if (tokens_.accept("{")) {
                function.scopes.push_back({scope});
                read_block(function, function.scopes.size() - 1);
            } else if (tokens_.accept(".pragma")) {
                tokens_.skip_past(";");
            } else if (tokens_.next().starts_with('.')) {
                read_declarations(function.scopes[scope].names);
            } else {
                read_statement(function, scope);
            }
        }
    }

    /// statement = name ":" [".branchtargets" terms ";"] | ["@" operand] opcode {operand [","]} ";"
    void read_statement(Function& function, std::size_t scope) {
        Statement statement{.line = tokens_.line(), .scope = scope};
        if (tokens_.accept("@")) statement.guard = read_operand();
        statement.opcode = tokens_.take();
        if (tokens_.accept(":")) {
            statement.label = std::exchange(statement.opcode, "");
            Declaration& label = function.scopes[scope].names[statement.label];
            label = {statement.label, "label"};
            if (tokens_.accept(".branchtargets")) {
                label.space = "branchtargets";
                label.values = read_terms(";");
                return;
            }
        } else {
            while (!tokens_.accept(";")) {
                statement.operands.push_back(read_operand());
                tokens_.accept(",");
            }
        }
        function.body.push_back(std::move(statement));
    }

    /// operand = "{" terms "}" | "(" terms ")" | ["["] ["!"] term ["|" term] ["+" term] ["]"]
    OperandOf<std::string> read_operand() {
        if (tokens_.accept("{")) return {read_terms("}")};
        if (tokens_.accept("(")) return {read_terms(")")};
        OperandOf<std::string> operand{.is_address = tokens_.accept("["), .is_negated = tokens_.accept("!")};
        operand.terms.push_back(read_term());
        if (tokens_.accept("|")) operand.terms.push_back(read_term());
        if (tokens_.accept("+")) operand.offset = std::stoll(read_term(), nullptr, 0);
        if (operand.is_address) tokens_.expect("]");
        return operand;
    }

    Tokens tokens_;
    Module& module_;
};

}  // namespace

Type Type::named(std::string_view name) {
    if (name == "pred") return {'p', 8};
    if (name.find_first_of("bsuf") != 0) return {};
    for (const unsigned bits : {8U, 16U, 32U, 64U}) {
        if (name.substr(1) == std::to_string(bits)) return {name[0], bits};
    }
    return {};
}

Module::Module(std::string_view text) {
    Parser(text, *this).read_module();
}

bool is_literal(std::string_view text) {
    return text.find_first_of("-0123456789") == 0;
}

std::uint64_t literal_bits(const std::string& text, Type type) {
    const bool is_single = text.starts_with("0f") || text.starts_with("0F");
    const bool is_double = text.starts_with("0d") || text.starts_with("0D");
    if (!is_single && !is_double && !type.is_float()) return std::stoull(text, nullptr, 0);
    const std::uint64_t bits = is_single || is_double ? std::stoull(text.substr(2), nullptr, 16)
                                                      : std::bit_cast<std::uint64_t>(std::stod(text));
    if (!type.is_float() || is_single == (type.bits == 32)) return bits;
    if (is_single)
        return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
}

}  // namespace triptych::stand_in::ptx
