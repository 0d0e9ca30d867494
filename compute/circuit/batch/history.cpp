#include "compute/circuit/batch/history.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::circuit {
namespace {

/// How many of `left` units to take next, where each brings about `density` firings.
u64 fitting_share(double density, u64 left) {
    return static_cast<u64>(
        std::clamp(firings_at_once / std::max(density, 1.0), 1.0, static_cast<double>(left)));
}

}  // namespace

void HistoryWriter::add(std::vector<Firing>& firings, const Extent& extent) {
    if (firings.empty()) return;
    for (Firing& firing : firings) firing.trial += extent.first_trial;
    std::ranges::sort(firings, {}, [](const Firing& firing) {
        return std::tuple(firing.trial, firing.step, firing.event);
    });
    for (const u64 number : {u64{firings.size()}, extent.first_step, extent.end_step})
        file_.write_number(number);
    file_.write(std::span(firings));
}

void HistoryWriter::commit(const std::vector<u64>& rule_totals, const std::filesystem::path& path) {
    file_.write_number(0);
    file_.write_list(rule_totals);
    file_.rename(path);
    file_.commit();
}

History::History(const Checkpoint& checkpoint, std::span<const Extent> files, u32 trials, std::size_t rules,
                 std::function<void(double)> on_progress)
    : checkpoint_(checkpoint), trials_(trials), on_progress_(std::move(on_progress)), rule_totals_(rules) {
    for (const Extent& extent : files) {
        SealedReader file(checkpoint.history_path(extent), "history");
        while (const u64 count = file.read_number()) {
            Block& block =
                blocks_.emplace_back(Block{extent, 0, count, file.read_number(), file.read_number()});
            block.position = file.position();
            file.skip<Firing>(count);
        }
        const std::vector<u64> totals = file.read_list<u64>();
        if (totals.size() != rules) file.refuse();
        std::ranges::transform(totals, rule_totals_, rule_totals_.begin(), std::plus());
    }
}

void History::read(Block& block, const std::function<bool(const Firing&)>& take) const {
    SealedReader file(checkpoint_.history_path(block.file), "history");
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
            if (block.file.end_trial <= first) continue;
            if (block.file.first_trial <= first)
                density += static_cast<double>(block.count) / (block.file.end_trial - first);
            alike_until = std::min(
                alike_until, block.file.first_trial <= first ? block.file.end_trial : block.file.first_trial);
        }
        const auto end =
            static_cast<u32>(first + std::min<u64>(fitting_share(density, alike_until - first), 1 << 16));
        std::vector<std::vector<Firing>> firings(end - first);
        for (Block& block : blocks) {
            if (block.count == 0 || block.file.first_trial >= end) continue;
            read(block, [&](const Firing& firing) {
                if (firing.trial < first)
                    SealedReader(checkpoint_.history_path(block.file), "history").refuse();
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
            if (block.first_step >= end || block.end_step <= first) continue;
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
