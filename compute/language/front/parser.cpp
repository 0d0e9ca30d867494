// A recursive-descent parser, with one function for each rule of the grammar.

#include "compute/language/front/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compute/common/text.hpp"
#include "compute/language/front/lexer.hpp"

namespace triptych::language {
namespace {

constexpr int comparison_precedence = 3;

/// The precedence of a binary operator; a higher one binds tighter. 0 for any other token.
int precedence(const Token& token) {
    constexpr auto levels = std::to_array<std::pair<std::string_view, int>>({{"||", 1},
                                                                             {"&&", 2},
                                                                             {"==", 3},
                                                                             {"!=", 3},
                                                                             {"<", 3},
                                                                             {"<=", 3},
                                                                             {">", 3},
                                                                             {">=", 3},
                                                                             {"|", 4},
                                                                             {"^", 5},
                                                                             {"&", 6},
                                                                             {"<<", 7},
                                                                             {">>", 7},
                                                                             {"+", 8},
                                                                             {"-", 8},
                                                                             {"*", 9},
                                                                             {"/", 9},
                                                                             {"%", 9}});
    const auto* found = std::ranges::find(levels, token.text, &std::pair<std::string_view, int>::first);
    return found != levels.end() ? found->second : 0;
}

bool is_assignment(const Token& token) {
    return token.text.ends_with('=') && token.text != "..=" && precedence(token) == 0;
}

class Parser {
public:
    Parser(const SourceText& source, bool allows_unnamed_structs)
        : source_(source), tokens_(tokenize(source)), allows_unnamed_structs_(allows_unnamed_structs) {}

    /// unit = ("pub"? (function | struct | "const" declaration ";"))*
    void unit(Unit& unit) {
        while (peek().kind != Token::Kind::end) {
            accept("pub");
            if (accept("fn")) {
                unit.functions.push_back(function());
            } else if (accept("struct")) {
                unit.structs.push_back(struct_declaration());
            } else if (accept("const")) {
                unit.constants.push_back(constant());
            } else {
                fail("'fn', 'struct' or 'const'", "statements go inside a function: fn name(x: f64) { ... }");
            }
        }
    }

    Node complete_expression() {
        Node node = expression();
        if (peek().kind != Token::Kind::end) fail("the end", "write one call, such as f(1, -2.5)");
        return node;
    }

private:
    using Kind = Node::Kind;

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
    }

    Token take() {
        const Token token = peek();
        ++next_;
        return token;
    }

    bool accept(std::string_view text) {
        if (peek().text != text) return false;
        ++next_;
        return true;
    }

    [[noreturn]] void fail(std::string_view wanted, std::string hint) const {
        const std::string found = peek().kind == Token::Kind::end ? "the end" : quote(peek().text);
        throw CompileError(source_, peek().at, fmt::format("expected {}, found {}", wanted, found),
                           std::move(hint));
    }

    /// Consumes the token `text`. If it is missing at the end of a line, the error points there, not at the
    /// next line.
    void expect(std::string_view text, std::string_view hint) {
        if (accept(text)) return;
        const Token& last = tokens_[next_ - 1];
        if (last.at.line == peek().at.line) fail(quote(text), std::string(hint));
        throw CompileError(source_,
                           {last.at.line, last.at.column + static_cast<std::uint32_t>(last.text.size())},
                           fmt::format("expected '{}' after {}", text, quote(last.text)), std::string(hint));
    }

    Token name(std::string_view what) {
        if (peek().kind == Token::Kind::name) return take();
        if (peek().text == "(") fail(what, "there are no tuples or patterns; use a struct");
        fail(what, peek().kind == Token::Kind::keyword ? "that is a keyword; choose another name"
                                                       : "a name has letters, digits and '_'");
    }

    void add_child(Node& parent, Node child) const {
        parent.height = std::max(parent.height, child.height + 1);
        if (parent.height > max_nesting) refuse_nesting(source_, parent.at);
        parent.children.push_back(std::move(child));
    }

    template <typename... Children>
    [[nodiscard]] Node make(Kind kind, const Token& token, Children... children) const {
        Node node{kind, token.at, token.text};
        (add_child(node, std::move(children)), ...);
        return node;
    }

    /// Parses items with commas between them, and perhaps after the last, up to `closer`.
    template <typename Item>
    void separated(std::string_view closer, Item item) {
        const bool before = std::exchange(allows_struct_literal_, true);
        while (!accept(closer)) {
            item();
            if (peek().text != closer)
                expect(",", fmt::format("put ',' between the items, and '{}' after the last", closer));
        }
        allows_struct_literal_ = before;
    }

    /// declaration = name ":" type
    Declaration declaration(std::string_view what) {
        const Token token = name(what);
        expect(":", fmt::format("give it a type, such as {}: f64", token.text));
        return {token.text, token.at, type()};
    }

    /// function = name "(" ("mut"? declaration),* ")" ("->" type)? block
    Function function() {
        const Token token = name("the function's name");
        Function function{token.text, token.at};
        expect("(", "the parameters follow the name: fn name(x: f64)");
        separated(")", [&] {
            accept("mut");
            function.parameters.push_back(declaration("a parameter"));
        });
        if (accept("->")) function.declared_result = type();
        function.body = block();
        return function;
    }

    /// struct = name "{" ("pub"? declaration ("=" binary)? ("in" binary ".." binary)?),* "}"
    StructDeclaration struct_declaration() {
        const Token token = name("the struct's name");
        StructDeclaration declared{token.text, token.at};
        expect("{", "the fields follow the name: struct Name { x: f64 }");
        separated("}", [&] {
            accept("pub");
            Declaration& field = declared.fields.emplace_back(declaration("a field"));
            if (accept("=")) field.value = binary();
            if (!accept("in")) return;
            field.range.push_back(binary());
            if (!accept("..=")) expect("..", "a slider's range is written as 0.0..1.0");
            field.range.push_back(binary());
        });
        return declared;
    }

    /// constant = name (":" type)? "=" expression ";"
    Declaration constant() {
        const Token token = name("the constant's name");
        Declaration declared{token.text, token.at, accept(":") ? type() : Node()};
        expect("=", "a constant needs its value: const N: u32 = 4;");
        declared.value = expression();
        expect(";", "a constant ends with ';'");
        return declared;
    }

    /// type = name | "Vec" "<" type ">" | "[" type ";" expression "]"
    Node type() {
        const DepthGuard guard(depth_, max_nesting, source_, peek().at);
        if (peek().text == "[") {
            Node node = make(Kind::array_type, take());
            add_child(node, type());
            expect(";", "an array's type is written as [f64; 4]");
            add_child(node, expression());
            expect("]", "an array's type is written as [f64; 4]");
            return node;
        }
        if (peek().kind != Token::Kind::name)
            fail("a type",
                 "types are such as u32, f64, complex, [f64; 4] and Vec<u32>; there are no references");
        Node node = make(Kind::named_type, take());
        if (node.text != "Vec") return node;
        expect("<", "a buffer's type is written as Vec<u32>");
        add_child(node, type());
        expect(">", "a buffer's type is written as Vec<u32>");
        return node;
    }

    [[nodiscard]] bool starts_block_like() const {
        const std::string_view text = peek().text;
        return text == "{" || text == "if" || text == "while" || text == "for" || text == "loop";
    }

    /// block = "{" (let ";" | expression ";" | block_like | ";")* expression? "}"
    Node block() {
        const DepthGuard guard(depth_, max_nesting, source_, peek().at);
        Node node = make(Kind::block, peek());
        expect("{", "a body always stands in braces");
        const bool before = std::exchange(allows_struct_literal_, true);
        Node tail;
        while (!accept("}")) {
            if (peek().kind == Token::Kind::end || peek().text == "fn" || peek().text == "pub")
                fail("'}'", fmt::format("the '{{' of line {} is never closed", node.at.line));
            if (accept(";")) continue;
            const bool needs_semicolon = !starts_block_like();
            Node statement = peek().text == "let" ? let() : (needs_semicolon ? expression() : primary());
            if (peek().text == "}" && statement.kind != Kind::let) {
                tail = std::move(statement);
                continue;
            }
            if (needs_semicolon) expect(";", "a statement ends with ';'");
            add_child(node, std::move(statement));
        }
        add_child(node, std::move(tail));
        allows_struct_literal_ = before;
        return node;
    }

    /// let = "let" "mut"? name (":" type)? "=" expression
    Node let() {
        take();
        accept("mut");
        Node node = make(Kind::let, name("the variable's name"));
        add_child(node, accept(":") ? type() : Node());
        expect("=", "a variable needs its first value: let x = 0;");
        add_child(node, expression());
        return node;
    }

    /// expression = binary (assignment_operator binary)?
    Node expression() {
        Node left = binary();
        if (!is_assignment(peek())) return left;
        Token symbol = take();
        symbol.text.remove_suffix(1);
        return make(Kind::assign, symbol, std::move(left), binary());
    }

    /// Parses an expression before a block, where a brace does not start a struct literal.
    Node header() {
        const bool before = std::exchange(allows_struct_literal_, false);
        Node node = binary();
        allows_struct_literal_ = before;
        if (peek().text == "=") fail("'{'", "compare with '=='");
        return node;
    }

    /// binary = cast (operator cast)*
    Node binary(int min_precedence = 1) {
        Node left = cast();
        for (int level = 0; (level = precedence(peek())) >= min_precedence;) {
            const Token symbol = take();
            left = make(Kind::binary, symbol, std::move(left), binary(level + 1));
            if (level == comparison_precedence && precedence(peek()) == level)
                throw CompileError(source_, peek().at, "comparisons cannot be chained",
                                   "write a < b && b < c");
        }
        return left;
    }

    /// cast = unary ("as" type)*
    Node cast() {
        Node node = unary();
        while (peek().text == "as") {
            const Token symbol = take();
            node = make(Kind::cast, symbol, std::move(node), type());
        }
        return node;
    }

    /// unary = ("-" | "!") unary | postfix
    Node unary() {
        const DepthGuard guard(depth_, max_nesting, source_, peek().at);
        if (peek().text != "-" && peek().text != "!") return postfix();
        const Token symbol = take();
        Node operand = unary();
        const bool wraps = operand.number.suffix == Scalar::u32 || operand.number.suffix == Scalar::u64;
        if (symbol.text == "!" || operand.kind != Kind::number || operand.number.is_negative || wraps)
            return make(Kind::unary, symbol, std::move(operand));
        operand.number.is_negative = true;  // so that the smallest i32 is a literal
        operand.at = symbol.at;
        return operand;
    }

    /// postfix = primary ("[" expression "]" | "." name arguments?)*
    Node postfix() {
        for (Node node = primary();;) {
            if (peek().text == "[") {
                const Token bracket = take();
                node = make(Kind::index, bracket, std::move(node), enclosed("]"));
            } else if (accept(".")) {
                node = make(Kind::field, name("a field or a function"), std::move(node));
                if (accept("(")) arguments(node);
            } else {
                return node;
            }
        }
    }

    /// Turns the node into a call, and appends the arguments to its children.
    void arguments(Node& node) {
        node.kind = Kind::call;
        separated(")", [&] { add_child(node, expression()); });
    }

    Node enclosed(std::string_view closer) {
        const bool before = std::exchange(allows_struct_literal_, true);
        Node node = expression();
        allows_struct_literal_ = before;
        if (peek().text == ",")
            fail(quote(closer), "there are no tuples; use a struct, an array or complex(re, im)");
        if (peek().text.starts_with(".."))
            fail(quote(closer),
                 "a range stands only in 'for', bare and with no methods; use 'while' for other steps");
        expect(closer, "each bracket needs its partner");
        return node;
    }

    /// primary = number | "true" | "false" | name (arguments | fields)? | "(" expression ")" | array |
    /// control
    Node primary() {
        if (peek().kind == Token::Kind::number) return number();
        if (peek().text == "true" || peek().text == "false") return make(Kind::boolean, take());
        if (accept("(")) return enclosed(")");
        if (peek().text == "[") return array();
        if (peek().text == "{" && allows_unnamed_structs_) return fields({Kind::name, peek().at});
        if (peek().kind != Token::Kind::name) return control();
        Node node = make(Kind::name, take());
        if (accept("(")) {
            arguments(node);
        } else if (peek().text == "{" && allows_struct_literal_) {
            return fields(std::move(node));
        } else if (node.text == "match" && peek().kind == Token::Kind::name) {
            throw CompileError(source_, node.at, "there is no 'match'", "use 'if' and 'else if'");
        } else if (peek().text == ":" && peek(1).text == ":") {
            fail("an operator", "there are no paths: write sqrt(x), PI and complex(re, im)");
        }
        return node;
    }

    Node number() {
        Node node = make(Kind::number, take());
        const std::optional<Number> number = parse_number(node.text);
        if (!number) {
            throw CompileError(source_, node.at, quote(node.text) + " is not a number that any type holds",
                               "numbers are such as 12, 0xFF, 7u64, 1.5e-3 and 2i; a product needs its '*'");
        }
        node.number = *number;
        return node;
    }

    /// array = "[" expression ";" expression "]" | "[" expression,+ "]"
    Node array() {
        Node node = make(Kind::list, take());
        const bool before = std::exchange(allows_struct_literal_, true);
        add_child(node, expression());
        allows_struct_literal_ = before;
        if (accept(";")) {
            node.kind = Kind::repeat;
            add_child(node, enclosed("]"));
        } else if (!accept("]")) {
            expect(",", "an array is written as [1, 2, 3] or [0; 8]");
            separated("]", [&] { add_child(node, expression()); });
        }
        return node;
    }

    /// fields = "{" (name (":" expression)?),* "}"
    Node fields(Node node) {
        node.kind = Kind::structure;
        take();
        separated("}", [&] {
            const Token token = name("a field");
            add_child(node, make(Kind::field, token, accept(":") ? expression() : make(Kind::name, token)));
        });
        return node;
    }

    /// control = block | branch | for | "while" header block | "loop" block | "break" | "continue"
    ///         | "return" expression?
    Node control() {
        const Token token = peek();
        if (token.text == "{") return block();
        if (token.text == "if") return branch();
        if (accept("for")) return for_loop(token);
        if (accept("while") || accept("loop")) {
            Node condition = token.text == "loop" ? Node{Kind::boolean, token.at, "true"} : header();
            return make(Kind::while_loop, token, std::move(condition), block());
        }
        if (accept("break")) {
            if (peek().kind == Token::Kind::number ||
                (peek().kind == Token::Kind::name && peek().at.line == token.at.line))
                fail("';'", "'break' takes no value; assign it to a variable first");
            return make(Kind::break_statement, token);
        }
        if (accept("continue")) return make(Kind::continue_statement, token);
        if (accept("return"))
            return make(Kind::return_statement, token,
                        peek().text == ";" || peek().text == "}" ? Node() : expression());
        if (token.text == ".") fail("a value", "a number starts with a digit, as 0.5 does");
        if (token.text == "+") fail("a value", "there is no '++' and no leading '+'; write n += 1");
        if (token.text == "*") fail("a value", "a power is written as pow(x, y)");
        fail("a value", "a number, a name or '(' may stand here");
    }

    /// branch = "if" header block ("else" (branch | block))?
    Node branch() {
        const DepthGuard guard(depth_, max_nesting, source_, peek().at);
        Node node = make(Kind::branch, take());
        add_child(node, header());
        add_child(node, block());
        add_child(node, !accept("else") ? Node() : (peek().text == "if" ? branch() : block()));
        return node;
    }

    /// for = "for" name "in" header (".." | "..=") header block
    Node for_loop(const Token& keyword) {
        constexpr std::string_view hint = "a loop is written as for i in 0..n { ... }";
        Node node = make(Kind::for_loop, name("the loop's variable"));
        node.at = keyword.at;
        expect("in", hint);
        add_child(node, header());
        node.is_inclusive = accept("..=");
        if (!node.is_inclusive) expect("..", hint);
        add_child(node, header());
        add_child(node, block());
        return node;
    }

    const SourceText& source_;
    std::vector<Token> tokens_;
    bool allows_unnamed_structs_;
    bool allows_struct_literal_ = true;
    std::size_t next_ = 0;
    unsigned depth_ = 0;
};

}  // namespace

Unit parse_unit(SourceText source) {
    Unit unit{std::make_unique<const SourceText>(std::move(source))};
    Parser(*unit.source, false).unit(unit);
    return unit;
}

Node parse_call(const SourceText& source) {
    return Parser(source, true).complete_expression();
}

}  // namespace triptych::language
