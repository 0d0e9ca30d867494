#include "compute/language/backend/native/allocator.hpp"

#include <algorithm>
#include <numeric>

namespace triptych::language::native {
namespace {

/// Operation i reads at the time 2i, and writes at 2i + 1.
using Time = std::size_t;
/// Disjoint live ranges: the last time of each, by its first.
using Ranges = std::map<Time, Time>;

bool overlap(const Ranges& some, const Ranges& others) {
    if (some.size() > others.size()) return overlap(others, some);
    return std::ranges::any_of(some, [&](const auto& range) {
        const auto after = others.upper_bound(range.second);
        return after != others.begin() && std::prev(after)->second >= range.first;
    });
}

/// A priority-based allocator. Jumps only skip forward or close a loop, so liveness needs one pass.
class Allocator {
public:
    explicit Allocator(Listing& listing)
        : listing_(listing), lives_(listing.registers.size()), leaders_(lives_.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
    }

    void run(std::span<const std::uint32_t> words, std::span<const std::uint32_t> vectors) {
        find_ranges();
        std::ranges::sort(copies_, {},
                          [](const Copy& copy) { return std::pair(-copy.frequency, copy.target); });
        for (const Copy& copy : copies_) coalesce(copy);
        assign(false, words);
        assign(true, vectors);
        for (Register one = 0; one < lives_.size(); ++one)
            listing_.registers[one] = listing_.registers[leader_of(one)];
    }

private:
    /// A register's life from one definition on.
    struct Segment {
        Register owner = 0;
        Time start = 0;
        Time end = 0;
        Time first_update = SIZE_MAX;
        Time last_update = 0;
    };

    struct Life {
        std::size_t latest = 0;  ///< an index into `segments_`
        Ranges ranges;
        double weight = 0;
    };

    struct Copy {
        std::size_t target = 0;  ///< an index into `segments_`, as is `source`
        std::size_t source = 0;
        double frequency = 0;
    };

    /// The time at which each loop ends, in the order of their starts.
    [[nodiscard]] std::vector<Time> find_loop_ends() const {
        std::vector<Time> ends;
        std::vector<std::size_t> open;
        for (Time time = 0; const Operation& operation : listing_.operations) {
            if (operation.code == Code::loop_start) {
                open.push_back(ends.size());
                ends.emplace_back();
            } else if (operation.code == Code::loop_end) {
                ends[open.back()] = time;
                open.pop_back();
            }
            time += 2;
        }
        return ends;
    }

    /// What a loop reads from before its start lives to its end.
    void read(Register source, Time time, const Ranges& loops) {
        Segment& segment = segments_[lives_[source].latest];
        const auto loop = loops.upper_bound(segment.start);
        segment.end = std::max(segment.end, loop != loops.end() ? loop->second : time);
    }

    void write(Register target, Time time, const Operation& operation) {
        if (operation.code != Code::loop_start && std::ranges::count(operation.sources, target) != 0) {
            Segment& segment = segments_[lives_[target].latest];
            segment.first_update = std::min(segment.first_update, time);
            segment.last_update = time;
            segment.end = std::max(segment.end, time);
            return;
        }
        lives_[target].latest = segments_.size();
        segments_.push_back({target, time, time});
    }

    void find_ranges() {
        const std::vector<Time> loop_ends = find_loop_ends();
        Ranges loops;
        std::size_t started = 0;
        for (Time time = 0; const Operation& operation : listing_.operations) {
            for (const Register source : operation.sources) {
                if (listing_.registers[source].is_constant) continue;
                read(source, time, loops);
                lives_[source].weight += operation.frequency;
            }
            if (operation.code == Code::move && operation.sources.size() == 1 &&
                !listing_.registers[operation.sources[0]].is_constant)
                copies_.push_back(
                    {segments_.size(), lives_[operation.sources[0]].latest, operation.frequency});
            for (const Register target : operation.targets) {
                write(target, time + 1, operation);
                lives_[target].weight += operation.frequency;
            }
            if (operation.code == Code::loop_start) loops[time + 1] = loop_ends[started++];
            if (operation.code == Code::loop_end) loops.erase(std::prev(loops.end()));
            time += 2;
        }
        for (const Segment& segment : segments_) lives_[segment.owner].ranges[segment.start] = segment.end;
    }

    Register leader_of(Register one) {
        while (leaders_[one] != one) one = leaders_[one] = leaders_[leaders_[one]];
        return one;
    }

    /// Puts both ends of a copy in one register. They may overlap for as long as they are equal.
    void coalesce(const Copy& copy) {
        const Segment& target = segments_[copy.target];
        const Segment& source = segments_[copy.source];
        Register first = leader_of(target.owner);
        Register second = leader_of(source.owner);
        if (first == second || target.first_update <= source.end || source.last_update > target.start) return;
        Ranges& ranges = lives_[first].ranges;
        const Time later_start = std::max(target.start, source.end + 1);
        ranges.erase(target.start);
        if (later_start <= target.end) ranges[later_start] = target.end;
        if (overlap(ranges, lives_[second].ranges)) {
            if (later_start <= target.end) ranges.erase(later_start);
            ranges[target.start] = target.end;
            return;
        }
        if (ranges.size() < lives_[second].ranges.size()) std::swap(first, second);
        lives_[first].ranges.merge(lives_[second].ranges);
        lives_[first].weight += lives_[second].weight;
        leaders_[second] = first;
    }

    /// Those that are used most often for the length of their lives choose first.
    void assign(bool is_vector, std::span<const std::uint32_t> physical) {
        std::vector<std::pair<double, Register>> queue;
        for (Register one = 0; one < lives_.size(); ++one) {
            if (lives_[one].ranges.empty() || listing_.registers[one].is_vector != is_vector) continue;
            Time length = 0;
            for (const auto& [start, end] : lives_[one].ranges) length += end - start + 1;
            queue.emplace_back(-lives_[one].weight / static_cast<double>(length), one);
        }
        std::ranges::sort(queue);
        std::vector<Ranges> taken(physical.size());
        for (const auto& [priority, one] : queue) {
            Ranges& wanted = lives_[one].ranges;
            Location& location = listing_.registers[one];
            const auto free =
                std::ranges::find_if(taken, [&](const Ranges& busy) { return !overlap(wanted, busy); });
            if (free == taken.end()) {
                location.offset = listing_.reserve(frame::alignment);
                continue;
            }
            location.physical = physical[static_cast<std::size_t>(free - taken.begin())];
            free->merge(wanted);
        }
    }

    Listing& listing_;
    std::vector<Life> lives_;
    std::vector<Register> leaders_;  // a union-find forest of the coalesced registers
    std::vector<Segment> segments_;
    std::vector<Copy> copies_;
};

/// Whether the operation only marks where its registers are alive.
bool is_marker(const Operation& operation) {
    return operation.code == Code::declare || operation.code == Code::loop_start ||
           operation.code == Code::loop_end;
}

}  // namespace

void remove_dead_operations(Listing& listing) {
    std::vector<std::vector<const Operation*>> writers(listing.registers.size());
    std::vector<const Operation*> worklist;
    for (const Operation& operation : listing.operations) {
        if (is_marker(operation)) continue;
        for (const Register target : operation.targets) writers[target].push_back(&operation);
        if (operation.code >= Code::store_vector) worklist.push_back(&operation);
    }
    std::vector<bool> is_live(listing.registers.size());
    while (!worklist.empty()) {
        const Operation& operation = *worklist.back();
        worklist.pop_back();
        for (const Register source : operation.sources) {
            if (!is_live[source]) std::ranges::copy(writers[source], std::back_inserter(worklist));
            is_live[source] = true;
        }
    }
    const auto is_dead = [&](Register one) { return !is_live[one]; };
    for (Operation& operation : listing.operations) {
        if (!is_marker(operation)) continue;
        std::erase_if(operation.targets, is_dead);
        std::erase_if(operation.sources, is_dead);
    }
    std::erase_if(listing.operations, [&](const Operation& operation) {
        return operation.code < Code::store_vector && std::ranges::all_of(operation.targets, is_dead);
    });
}

void group_by_vector(Listing& listing) {
    constexpr std::ptrdiff_t max_run = 24 * batch_vectors;
    const auto end = listing.operations.end();
    for (auto first = listing.operations.begin(); first != end;) {
        auto last = first;
        while (last != end && last->code <= Code::gather_pairs && (last - first < max_run || last->part > 0U))
            ++last;
        std::array<std::vector<Operation>, 1 + batch_vectors> groups;  // the uniform operations come first
        for (Operation& one : std::span(first, last))
            groups.at(one.part ? 1 + *one.part : 0).push_back(std::move(one));
        if (first == last) ++first;
        for (std::vector<Operation>& group : groups) first = std::ranges::move(group, first).out;
    }
}

void allocate_registers(Listing& listing, std::span<const std::uint32_t> words,
                        std::span<const std::uint32_t> vectors) {
    Allocator(listing).run(words, vectors);
}

}  // namespace triptych::language::native
