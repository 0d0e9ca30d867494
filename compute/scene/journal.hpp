// The record of the edits that were made while a run went on, so that replaying it gives the same run.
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
    /// Returns for each key the edit that holds at `step`.
    [[nodiscard]] std::vector<Edit> latest_at(std::uint64_t step) const;

    void forget_after(std::uint64_t step);
    /// Appends an entry, whose step must not be before the last one's. It replaces the last entry if both
    /// step and key are the same.
    void add(JournalEntry entry);

private:
    void drop_last();

    std::vector<JournalEntry> entries_;
    std::map<std::string, std::vector<std::size_t>> indices_;  // where each key's entries are
};

}  // namespace triptych
