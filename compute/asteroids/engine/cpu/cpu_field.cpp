#include "compute/asteroids/engine/cpu/cpu_field.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <numeric>

namespace triptych::asteroids {
namespace {

/// A search jumps between a dozen tables, and with small pages it waits for address translation at each. This
/// is only advice, which the system may ignore.
template <typename Item>
void ask_for_huge_pages(std::vector<Item>& table) {
    constexpr std::size_t page = std::size_t{2} << 20;
    constexpr int collapse_now = 25;  // MADV_COLLAPSE, of Linux 6.1
    void* start = table.data();
    std::size_t bytes = table.size() * sizeof(Item);
    if (std::align(page, page, start, bytes) == nullptr) return;
    for (const int advice : {MADV_HUGEPAGE, collapse_now}) madvise(start, bytes / page * page, advice);
}

}  // namespace

CpuField::CpuField(CpuDevice& device, std::vector<Body> bodies, std::vector<u32> ids, std::vector<Mark> marks,
                   std::stop_token stop)
    : device_(device), stop_(std::move(stop)), ids_(std::move(ids)), marks_(std::move(marks)) {
    body_memory_.resize(bodies.size() * sizeof(Body));
    std::ranges::copy(std::as_bytes(std::span(bodies)), body_memory_.bytes().begin());
    bodies = std::vector<Body>();  // before the other tables take their room
    entry_memory_.resize(ids_.size() * std::max(sizeof(Entry), sizeof(Dates)));
}

void CpuField::for_each_range(std::size_t count, std::size_t grain,
                              const std::function<void(u32, u32)>& visit) {
    device_.parallel_for(count, grain, [&](std::size_t begin, std::size_t end, unsigned) {
        if (!is_stopped()) visit(static_cast<u32>(begin), static_cast<u32>(end));
    });
    if (is_stopped()) throw std::runtime_error("the step was abandoned");
}

void CpuField::lay_out(const Setup& setup, std::vector<Level> levels) {
    levels_ = std::move(levels);
    body_memory_.resize(setup.stride * sizeof(Body));
    bodies_ = body_memory_.start_table<Body>(setup.stride);
    scratch_.resize(setup.stride * sizeof(Body));
    counts_.assign(setup.buckets + std::size_t{1}, 0);
    starts_.resize(counts_.size());
    places_.resize(3 * std::size_t{setup.stride});
    bounds_.resize(setup.stride);
    start_step_tables();
    counters_.resize(COUNTER_WORDS(setup.max_rounds));
    // One more piece in each column leaves room for a vector that runs past the last.
    trails_.reset(static_cast<u32*>(
        std::calloc(setup.trail_capacity + std::size_t{1}, (TRAIL_COLUMNS + glide_columns) * sizeof(u32))));
    if (!trails_) throw std::bad_alloc();
    std::apply([](auto&... tables) { (ask_for_huge_pages(tables), ...); },
               std::tie(body_memory_.bytes(), scratch_.bytes(), marks_, ids_, spare_ids_,
                        entry_memory_.bytes(), counts_, starts_, places_, bounds_));
}

void CpuField::start_step_tables() {
    static_assert(sizeof(Track) + sizeof(Choice) + LIST_COLUMNS * sizeof(u32) <= sizeof(Body));
    const std::size_t count = ids_.size();
    tracks_ = scratch_.start_table<Track>(count);
    choices_ = scratch_.start_table<Choice>(count, count * sizeof(Track));
    lists_ =
        scratch_.start_table<u32>(LIST_COLUMNS * bounds_.size(), count * (sizeof(Track) + sizeof(Choice)));
    dates_ = entry_memory_.start_table<Dates>(count);
}

Field CpuField::view(const Setup& setup, Event* events) {
    return {&setup,
            levels_.data(),
            starts_.data(),
            bodies_,
            ids_.data(),
            places_.data(),
            bounds_.data(),
            tracks_,
            choices_,
            lists_,
            trails_.get(),
            counters_.data(),
            counters_.data() + COLLISION_COUNT,
            marks_.data(),
            events};
}

/// A counting sort by bucket, which moves the bodies themselves. They are nearly in order already.
void CpuField::sort(const Setup& setup, const Attractor* attractors, bool sends_astray) {
    const bool alone = device_.workers() == 1 || ids_.size() <= body_grain;
    entries_ = entry_memory_.start_table<Entry>(ids_.size());
    for_each_share([&](u32 begin, u32 end) {
        passes_.locate(setup, attractors, levels_.data(), bodies_in(begin, end), &entries_[begin],
                       &buckets_[begin]);
        if (sends_astray) send_astray(setup, begin, end);
        u32* counts = counts_.data();
        for (u32 i = begin; i < end; ++i)
            ranks_[i] = alone ? counts[buckets_[i]]++ : ATOMIC_ADD(&counts[buckets_[i]], 1U);
    });
    std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0U);
    std::ranges::fill(counts_, 0);
    std::ranges::fill(counters_, 0);
    Body* const sorted = scratch_.start_table<Body>(setup.stride);
    for_each_share([&](u32 begin, u32 end) { scatter(sorted, begin, end); });
    bodies_ = sorted;
    std::swap(body_memory_, scratch_);
    start_step_tables();
    std::swap(ids_, spare_ids_);
    const Field field = view(setup);
    for (u32 index = 0; sends_astray && index < starts_[setup.buckets]; ++index) {
        if (bounds_[index] == 0) STRAY_LIST(&field)[counters_[STRAY_COUNT]++] = index;
    }
}

/// In the coarse levels every search would meet them.
void CpuField::send_astray(const Setup& setup, u32 begin, u32 end) {
    for (u32 i = begin; i < end; ++i) {
        if (entries_[i].bound <= SWELLING * levels_[0].reach) continue;
        const double radius = bodies_[i].radius * setup.inverse_unit;
        if (radius >= TRAIL_RADIUS || entries_[i].bound < 2 * radius) continue;
        entries_[i].bound = 0;
        buckets_[i] = bucket_of(&bodies_[i], entries_[i], &setup, levels_.data());
    }
}

/// In passes, so that each keeps few streams of memory going.
void CpuField::scatter(Body* to, std::size_t begin, std::size_t end) {
    const std::size_t stride = bounds_.size();
    u32* seats = ranks_.data();
    for (std::size_t i = begin; i < end; ++i) seats[i] += starts_[buckets_[i]];
    const Body* from = bodies_;
    for (std::size_t i = begin; i < end; ++i) to[seats[i]] = from[i];
    for (std::size_t i = begin; i < end; ++i) {
        const Entry entry = entries_[i];
        const u32 seat = seats[i];
        for (std::size_t axis = 0; axis < 3; ++axis) places_[axis * stride + seat] = entry.place[axis];
        bounds_[seat] = entry.bound;
        spare_ids_[seat] = ids_[i];
    }
}

}  // namespace triptych::asteroids
