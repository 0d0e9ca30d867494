#include "compute/circuit/batch/history.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::circuit {
namespace {

/// How many of `left` units to take next, where each brings about `density` firings.
u64 fitting_count(double density, u64 left) {
    return static_cast<u64>(
        std::clamp(firings_at_once / std::max(density, 1.0), 1.0, static_cast<double>(left)));
}

}  // namespace

void sort_into_block(std::vector<Firing>& firings, const Extent& slice) {
    for (Firing& firing : firings) firing.trial += slice.first_trial;
    std::ranges::sort(firings, {}, [](const Firing& firing) {
        return std::tuple(firing.trial, firing.step, firing.event);
    });
}

void HistoryWriter::add(std::span<const Firing> block, const Extent& slice) {
    if (block.empty()) return;
    for (const u64 number : {u64{block.size()}, slice.first_step, slice.end_step}) file_.write_number(number);
    file_.write(block);
}

void HistoryWriter::commit(const std::vector<u64>& rule_totals, const std::filesystem::path& path) {
    file_.write_number(0);
    file_.write_list(rule_totals);
    file_.rename(path);
    file_.commit();
}

void History::add_file(const std::filesystem::path& path, const Extent& extent) {
    SealedReader file(path, "history");
    while (const u64 count = file.read_number()) {
        Block& block = blocks_.emplace_back(Block{extent, count, files_.size()});
        block.extent.first_step = file.read_number();
        block.extent.end_step = file.read_number();
        block.position = file.position();
        file.skip<Firing>(count);
    }
    const std::vector<u64> totals = file.read_list<u64>();
    if (totals.size() != rule_totals_.size()) file.refuse();
    add_rule_totals(totals);
    files_.push_back(path);
}

void History::add_block(std::span<const Firing> firings, const Extent& slice) {
    blocks_.push_back({.extent = slice, .count = firings.size(), .held = firings.data()});
}

void History::add_rule_totals(std::span<const u64> totals) {
    std::ranges::transform(totals, rule_totals_, rule_totals_.begin(), std::plus());
}

void History::read(Block& block, const std::function<bool(const Firing&)>& take) const {
    if (block.held != nullptr) {
        for (; block.count != 0 && take(*block.held); --block.count) ++block.held;
        return;
    }
    SealedReader file(files_[block.file], "history");
    file.go_to(block.position);
    std::vector<Firing> firings;
    while (block.count != 0) {
        firings.resize(std::min<u64>(block.count, 512));
        file.read(std::span(firings));
        for (const Firing& firing : firings) {
            if (!take(firing)) return;
            block.position += sizeof(Firing);
            --block.count;
        }
    }
}

void History::for_each_trial(const std::function<void(u32, std::span<const Firing>)>& visit) const {
    std::vector<Block> blocks = blocks_;
    for (u32 first = 0; first < trials_;) {
        double density = 0;
        u32 alike_until = trials_;  // the same blocks cover all trials up to there
        for (const Block& block : blocks) {
            if (block.extent.end_trial <= first) continue;
            if (block.extent.first_trial <= first)
                density += static_cast<double>(block.count) / (block.extent.end_trial - first);
            alike_until = std::min(alike_until, block.extent.first_trial <= first ? block.extent.end_trial
                                                                                  : block.extent.first_trial);
        }
        const auto end =
            static_cast<u32>(first + std::min<u64>(fitting_count(density, alike_until - first), 1 << 16));
        std::vector<std::vector<Firing>> firings(end - first);
        for (Block& block : blocks) {
            if (block.count == 0 || block.extent.first_trial >= end) continue;
            read(block, [&](const Firing& firing) {
                if (firing.trial < first) SealedReader(files_.at(block.file), "history").refuse();
                if (firing.trial < end) firings[firing.trial - first].push_back(firing);
                return firing.trial < end;
            });
        }
        for (const std::vector<Firing>& of_trial : firings) visit(first++, of_trial);
        on_progress_(static_cast<double>(firings.size()) / trials_);
    }
}

void History::for_each_span(u64 steps,
                            const std::function<void(u64, u64, std::span<const Firing>)>& visit) const {
    // Where the spans end follows from the firings alone, so every way of running a scene gives the same
    // files.
    u64 total = 0;
    for (const Block& block : blocks_) total += block.count;
    const double fitting =
        static_cast<double>(steps) * firings_at_once / static_cast<double>(std::max<u64>(4 * total, 1));
    const auto width = static_cast<u64>(std::clamp(std::pow(10, std::floor(std::log10(fitting))), 1.0, 1e18));
    for (u64 first = 0; first < steps; first += width) {
        const u64 end = std::min(steps, first + width);
        std::vector<Firing> firings;
        for (Block block : blocks_) {
            if (block.extent.first_step >= end || block.extent.end_step <= first) continue;
            read(block, [&](const Firing& firing) {
                if (firing.step >= first && firing.step < end) firings.push_back(firing);
                return true;
            });
        }
        std::ranges::sort(firings, {}, [](const Firing& firing) {
            return std::tuple(firing.step, firing.trial, firing.event);
        });
        visit(first, end, firings);
        on_progress_(static_cast<double>(end - first) / static_cast<double>(steps));
    }
}

}  // namespace triptych::circuit
