#pragma once

#include <gmock/gmock.h>

#include "compute/io/csv.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {

/// Runs one circuit scene into folders of a scratch folder.
class CircuitRun : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    void write_scene(const std::string& keys) {
        folder_.write("scene.yaml", "format: 1\nkind: circuit\n" + keys);
    }

    [[nodiscard]] Words command(const std::string& out, const Words& more = {}) const {
        Words words{"run", folder_.path("scene.yaml"), "--out", folder_.path(out)};
        words.insert(words.end(), more.begin(), more.end());
        if (std::ranges::count(more, "--device") == 0) words.insert(words.end(), {"--device", "cpu"});
        return words;
    }

    static void expect_refusal(const Words& words, const std::string& message) {
        const Outcome outcome = call(words);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.errors, testing::HasSubstr(message));
    }

    /// One column of a table; NaN where it is empty.
    [[nodiscard]] std::vector<double> column(const std::string& file, std::string_view name) const {
        const SourceText text = read_text(folder_.path(file), {});
        CsvReader table(text, std::span(&name, 1));
        std::vector<double> numbers;
        while (table.next_row()) numbers.push_back(table.number(table.column(name).value(), NAN));
        return numbers;
    }

    /// Every file below a folder, by its relative name.
    [[nodiscard]] std::map<std::string, std::string> files(const std::string& out) const {
        std::map<std::string, std::string> found;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_.path(out))) {
            if (entry.is_regular_file())
                found[entry.path().lexically_relative(folder_.path(out))] = read_bytes(entry.path(), {});
        }
        return found;
    }

    ScratchFolder folder_;
};

}  // namespace triptych::test
