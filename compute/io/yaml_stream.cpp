// Streams cell spaces with libyaml, which reads them over five times as fast as yaml-cpp, in constant memory.

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>

#include "compute/io/yaml_events.hpp"

namespace triptych::yaml {
namespace {

class LibyamlParser {
public:
    explicit LibyamlParser(const SourceText& source) : source_(source) {
        if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(source.text.data()),
                                     source.text.size());
    }
    LibyamlParser(const LibyamlParser&) = delete;
    LibyamlParser& operator=(const LibyamlParser&) = delete;
    ~LibyamlParser() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    void read(EventSink& sink) {
        const auto& data = event_.data;
        while (next() != YAML_STREAM_END_EVENT) {
            switch (event_.type) {
                case YAML_SCALAR_EVENT: sink.scalar(start(data.scalar.anchor), scalar()); break;
                case YAML_ALIAS_EVENT:
                    sink.alias(start(nullptr), reinterpret_cast<const char*>(data.alias.anchor));
                    break;
                case YAML_SEQUENCE_START_EVENT:
                    sink.open(start(data.sequence_start.anchor), Node::Kind::list);
                    break;
                case YAML_MAPPING_START_EVENT:
                    sink.open(start(data.mapping_start.anchor), Node::Kind::map);
                    break;
                case YAML_SEQUENCE_END_EVENT:
                case YAML_MAPPING_END_EVENT: sink.close(); break;
                default: break;
            }
        }
    }

private:
    yaml_event_type_t next() {
        previous_end_ = event_.end_mark.index;
        yaml_event_delete(&event_);
        if (yaml_parser_parse(&parser_, &event_) == 0) fail();
        return event_.type;
    }

    [[nodiscard]] SourceLocation place_of(const yaml_mark_t& mark) const {
        return source_.place.at(mark.line + 1, mark.column + 1);
    }

    [[nodiscard]] ValueStart start(const yaml_char_t* anchor) const {
        const yaml_mark_t& mark = event_.start_mark;
        return {place_of(mark), anchor != nullptr ? reinterpret_cast<const char*>(anchor) : std::string(),
                mark.index == previous_end_ + 1 && mark.column != 0};
    }

    [[nodiscard]] ScalarEvent scalar() const {
        using enum ScalarEvent::Style;
        const auto& value = event_.data.scalar;
        return {std::string(reinterpret_cast<const char*>(value.value), value.length),
                value.style == YAML_PLAIN_SCALAR_STYLE     ? plain
                : value.style == YAML_LITERAL_SCALAR_STYLE ? literal
                : value.style == YAML_FOLDED_SCALAR_STYLE  ? folded
                                                           : quoted,
                event_.start_mark.line != event_.end_mark.line};
    }

    [[noreturn]] void fail() const {
        if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
        SourceLocation place = place_of(parser_.problem_mark);
        if (parser_.error == YAML_READER_ERROR) {
            const std::string_view before = std::string_view(source_.text).substr(0, parser_.problem_offset);
            place = source_.place.at(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')));
        }
        std::string problem = parser_.problem;
        const std::size_t context_line = parser_.context_mark.line + 1;
        if (parser_.context != nullptr)
            problem += fmt::format(" {} that starts on line {}", parser_.context, context_line);
        refuse_syntax(source_, place, problem, context_line);
    }

    const SourceText& source_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
    std::size_t previous_end_ = 0;  // where the previous event ended, in characters
};

}  // namespace

SharedNode stream_list(const SourceText& source, const ItemCallback& take_item) {
    return build_tree(
        source, [](const SourceText& text, EventSink& sink) { LibyamlParser(text).read(sink); }, take_item);
}

}  // namespace triptych::yaml
