#include "compute/scene/journal.hpp"

#include <algorithm>

namespace triptych {

std::vector<Edit> Journal::latest_at(std::uint64_t step) const {
    std::vector<Edit> edits;
    for (const auto& [key, indices] : indices_) {
        const auto later = std::ranges::upper_bound(indices, step, {},
                                                    [&](std::size_t index) { return entries_[index].step; });
        if (later != indices.begin()) edits.push_back(entries_[*std::prev(later)].edit);
    }
    return edits;
}

void Journal::forget_after(std::uint64_t step) {
    while (!entries_.empty() && entries_.back().step > step) drop_last();
}

void Journal::add(JournalEntry entry) {
    if (!entries_.empty() && entries_.back().step == entry.step && entries_.back().edit.key == entry.edit.key)
        drop_last();
    indices_[entry.edit.key].push_back(entries_.size());
    entries_.push_back(std::move(entry));
}

void Journal::drop_last() {
    indices_[entries_.back().edit.key].pop_back();
    entries_.pop_back();
}

}  // namespace triptych
