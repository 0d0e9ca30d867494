// A compact list of names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace triptych::asteroids {

/// Names in one buffer, at 4 bytes each besides their text. They come from one file, so they are under 4 GiB.
class NameList {
public:
    NameList() = default;
    NameList(std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) push_back(name);
    }

    void push_back(std::string_view name) {
        text_ += name;
        ends_.push_back(static_cast<std::uint32_t>(text_.size()));
    }

    [[nodiscard]] bool empty() const { return ends_.empty(); }
    [[nodiscard]] std::size_t size() const { return ends_.size(); }
    [[nodiscard]] std::string_view operator[](std::size_t index) const {
        const std::size_t start = index == 0 ? 0 : ends_[index - 1];
        return std::string_view(text_).substr(start, ends_[index] - start);
    }

private:
    std::string text_;
    std::vector<std::uint32_t> ends_;
};

}  // namespace triptych::asteroids
