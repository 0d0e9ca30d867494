#include "compute/circuit/io/rle.hpp"

#include <fmt/core.h>

#include <utility>

#include "compute/circuit/model/change.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

constexpr int rle_letters = 24;

std::string rle_symbol(i8 state) {
    const int number = static_cast<u8>(state) - 1;
    if (number < 0) return ".";
    const std::string character(1, static_cast<char>('A' + number % rle_letters));
    return number < rle_letters ? character : static_cast<char>('p' + number / rle_letters - 1) + character;
}

class RleReader {
public:
    explicit RleReader(const SourceText& source) : place_(source.place) {
        std::string_view rest = source.text;
        for (std::size_t number = std::max(source.place.line, 1U); !rest.empty() && !has_ended_; ++number) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(line.size());
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
            place_ = source.place.at(number);
            if (trim(line).starts_with('#')) continue;
            if (strokes_.empty() && line.find('=') != std::string_view::npos) {
                read_header(line);
            } else {
                read_cells(line);
            }
        }
        for (std::size_t number = place_.line + 1; !rest.empty(); ++number) {
            const std::string_view line = trim(take_line(rest));
            if (line.starts_with("x =") || line.starts_with("x="))
                throw InputError(source.place.at(number),
                                 "a second RLE pattern starts here; give each a file of its own");
        }
        if (width_ == 0 || height_ == 0) throw InputError(source.place, "there is no RLE pattern here");
        if (has_header_ && !has_ended_)
            throw InputError(
                place_,
                "the RLE pattern is cut off: its cells must follow the header's line, and end with '!'");
    }

    [[nodiscard]] CellSpace space() const {
        CellSpace space = vacant_space({}, width_, height_);
        paint(strokes_, space);
        return space;
    }

private:
    void read_header(std::string_view line) {
        has_header_ = true;
        for (const auto& [name, side] : {std::pair{"x", &width_}, {"y", &height_}}) {
            const std::string_view field = line.substr(0, line.find(','));
            const std::size_t equals = field.find('=');
            const auto value = parse_integer(trim(field.substr(equals + 1)));
            if (lower_case(trim(field.substr(0, equals))) != name || !value || *value < 0 ||
                *value > max_side)
                throw InputError(
                    place_,
                    fmt::format("expected RLE's header, 'x = WIDTH, y = HEIGHT', with sides of at most {}",
                                max_side));
            *side = static_cast<i32>(*value);
            line.remove_prefix(std::min(field.size() + 1, line.size()));
        }
        check_size({{}, {width_ - 1, height_ - 1}}, place_);
    }

    void read_cells(std::string_view line) {
        for (std::size_t column = 0; column < line.size() && !has_ended_; ++column) {
            place_.column = static_cast<u32>(column + 1);
            if (static_cast<unsigned char>(line[column]) >= 0x80)
                throw InputError(place_, "this is not RLE" + odd_blank_hint(line));
            read_character(line[column]);
        }
    }

    void read_character(char character) {
        if (character == ' ' || character == '\t') return;
        if (character >= 'A' && character <= 'X') {
            add(std::exchange(prefix_, 0) * rle_letters + character - 'A' + 1);
        } else if (prefix_ != 0) {
            throw InputError(place_, "this is not RLE: a letter from A to X must follow one from p to y");
        } else if (character >= '0' && character <= '9') {
            count_ = std::min<i32>(10 * count_ + character - '0', max_side + 1);
        } else if (character >= 'p' && character <= 'y') {
            prefix_ = character - 'p' + 1;
        } else if (character == '.' || character == 'b' || character == 'o') {
            add(character == 'o' ? wire : vacant);
        } else if (character == '$') {
            at_ = Point{0, std::min<i32>(at_.y + std::max(std::exchange(count_, 0), 1), max_side)};
        } else if (character == '!') {
            has_ended_ = true;
        } else {
            throw InputError(place_, "this is not RLE: expected a count, a state, '$' or '!'");
        }
    }

    void add(int state) {
        if (state > 255) throw InputError(place_, "RLE has no state above 255");
        const i32 length = std::max(std::exchange(count_, 0), 1);
        width_ = std::max(width_, at_.x + length);
        height_ = std::max(height_, at_.y + 1);
        check_size({{}, {width_ - 1, height_ - 1}}, place_);
        strokes_.push_back({at_, length, static_cast<i8>(state)});
        at_.x += length;
    }

    SourceLocation place_;
    std::vector<Stroke> strokes_;
    Point at_;
    i32 width_ = 0;
    i32 height_ = 0;
    i32 count_ = 0;
    int prefix_ = 0;
    bool has_header_ = false;
    bool has_ended_ = false;
};

}  // namespace

std::string rle_text(const CellSpace& space) {
    std::string text = fmt::format("x = {}, y = {}, rule = BCA\n", space.width, space.height);
    std::size_t line_start = text.size();
    const auto add = [&](i32 count, const std::string& symbol) {
        if (count == 0) return;
        const std::string word = count == 1 ? symbol : std::to_string(count) + symbol;
        if (text.size() + word.size() > line_start + 70) line_start = (text += '\n').size();
        text += word;
    };
    Point at = space.origin;
    for (const Stroke& stroke : strokes_of(space, false)) {
        add(stroke.start.y - at.y, "$");
        add(stroke.start.x - (stroke.start.y == at.y ? at.x : space.origin.x), ".");
        add(stroke.length, rle_symbol(stroke.state));
        at = stroke.start + Point{stroke.length, 0};
    }
    add(1, "!");
    return text + '\n';
}

CellSpace read_rle(const SourceText& source) {
    return RleReader(source).space();
}

}  // namespace triptych::circuit
