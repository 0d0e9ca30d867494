#include "compute/io/json_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>
#include <utility>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

/// Lets the parser read a text in place, and tells how far it has come.
class JsonCursor final : public std::streambuf {
public:
    explicit JsonCursor(const std::string& text) : counted_to_(text.data()) {
        char* start = const_cast<char*>(text.data());  // NOLINT: a stream's get area is never written
        setg(start, start, start + text.size());
    }

    [[nodiscard]] std::size_t unread() const { return static_cast<std::size_t>(egptr() - gptr()); }
    std::size_t line() {
        const char* now = gptr();
        line_ += static_cast<std::size_t>(std::count(std::exchange(counted_to_, now), now, '\n'));
        return line_;
    }

private:
    const char* counted_to_;
    std::size_t line_ = 1;
};

class JsonRecordParser final : public nlohmann::json::json_sax_t {
public:
    JsonRecordParser(const SourceText& source, const std::function<void(const JsonRecord&)>& visit)
        : place_(source.place), visit_(visit), cursor_(source.text) {}

    void read() {
        std::istream stream(&cursor_);
        nlohmann::json::sax_parse(stream, this);
    }

    bool null() override { return add(""); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
    bool number_float(double /*value*/, const std::string& text) override { return add(text); }
    bool string(std::string& text) override { return add(text); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool key(std::string& text) override {
        open_[depth_ - 1].keys.push_back(text);
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool parse_error(std::size_t /*offset*/, const std::string& token,
                     const nlohmann::json::exception& /*error*/) override {
        const bool is_cut = cursor_.unread() == 0 && depth_ != 0;
        throw InputError(place_.at(cursor_.line()),
                         is_cut ? "the JSON ends too early; copy or download the file again"
                                : "not valid JSON, at " + quote(trim(token)));
    }

private:
    bool add(std::string_view text) {
        if (depth_ != 0) open_[depth_ - 1].values.emplace_back(text);
        return true;
    }

    bool open() {
        if (depth_ == open_.size())
            throw InputError(place_.at(cursor_.line()),
                             fmt::format("the JSON is nested deeper than the limit of {}", open_.size()));
        JsonRecord& record = open_[depth_];
        if (depth_ != 0) {
            const JsonRecord& outer = open_[depth_ - 1];
            // A long key is cut, since it would otherwise be copied for each record below it.
            record.path.assign(outer.path)
                .append("/")
                .append(outer.keys.empty() ? "*" : outer.keys.back().substr(0, 64));
        }
        record.keys.clear();
        record.values.clear();
        record.line = cursor_.line();
        ++depth_;
        return true;
    }

    bool close() {
        JsonRecord& record = open_[--depth_];
        cursor_.line();
        record.unread = cursor_.unread();
        visit_(record);
        // A long list of records would hold an empty text for each.
        return depth_ == 0 || open_[depth_ - 1].keys.empty() || add("");
    }

    SourceLocation place_;
    const std::function<void(const JsonRecord&)>& visit_;
    JsonCursor cursor_;
    std::array<JsonRecord, 32> open_;
    std::size_t depth_ = 0;
};

}  // namespace

std::string_view JsonRecord::text(std::string_view key) const {
    const auto index = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    return index < std::min(keys.size(), values.size()) ? trim(values[index]) : "";
}

bool looks_like_json(std::string_view text) {
    text = trim(text);
    if (text.size() < 2) return false;
    const char second = trim(text.substr(1))[0];
    return (text[0] == '{' && (second == '"' || second == '}')) ||
           (text[0] == '[' && (second == '{' || second == '[' || second == ']'));
}

void for_each_json_record(const SourceText& source, const std::function<void(const JsonRecord&)>& visit) {
    JsonRecordParser(source, visit).read();
}

}  // namespace triptych
