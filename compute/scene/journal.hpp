#pragma once

#include <map>

#include "compute/scene/parameter.hpp"

namespace triptych {

/// A live edit, which applies from `step` on.
struct JournalEntry {
    std::uint64_t step = 0;
    Edit edit;
};

/// A run's live edits, by rising step.
class Journal {
public:
    [[nodiscard]] const std::vector<JournalEntry>& entries() const { return entries_; }
    /// For each key, the edit that holds at `step`.
    [[nodiscard]] std::vector<Edit> latest_at(std::uint64_t step) const;

    void forget_after(std::uint64_t step);
    /// At or after the last one's step. It replaces that one if both step and key are the same.
    void add(JournalEntry entry);

private:
    void drop_last();

    std::vector<JournalEntry> entries_;
    std::map<std::string, std::vector<std::size_t>> places_;  // in `entries_`, for each key
};

}  // namespace triptych
