// Where no force acts, paths stay straight until bodies collide. So this engine sorts spheres that hold
// several steps' paths, and keeps that sort for those steps: a lease. One sweep fills a calendar with the
// step of each contact, and a step then only drifts the bodies and runs the rounds of those that are due.
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "compute/asteroids/cpu_passes.hpp"
#include "compute/asteroids/engine.hpp"
#include "compute/asteroids/readings.h"
#include "compute/asteroids/rounds.h"
#include "compute/device/cpu/cpu_device.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::size_t body_grain = 4096;
constexpr std::size_t awake_grain = 128;
constexpr u32 longest_lease = 16;
/// The share of the finest level's bodies that a lease may send to coarser ones.
constexpr double share_sent_up = 0.002;
/// Every search looks at every stray. With more such looks in a step than this for each body, a new sort is
/// cheaper.
constexpr u64 tolerable_stray_looks = 2;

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

class CpuEngine final : public Engine {
public:
    CpuEngine(CpuDevice& device, std::vector<Body> bodies, EngineOptions options)
        : Engine(bodies.size()),
          device_(device),
          step_(static_cast<u32>(options.step)),
          bodies_(std::move(bodies)),
          marks_(std::move(options.marks)) {}

    void configure(const Physics& physics, const GridPlan& grid) override {
        physics_ = physics;
        levels_ = grid.levels;
        setup_ = make_setup(grid, physics, count());
        setup_.step = step_;
        // Room for the overlays, which in a tiny field are longer than the bodies.
        bodies_.resize(std::max(count(), 256U));
        scratch_.resize(bodies_.size());
        counts_.assign(setup_.buckets + std::size_t{1}, 0);
        starts_.resize(counts_.size());
        places_.resize(3 * std::size_t{setup_.stride});
        bounds_.resize(setup_.stride);
        counters_.resize(COUNTER_WORDS(setup_.max_rounds));
        sources_.resize(count() - setup_.first_source);
        std::apply([](auto&... tables) { (ask_for_huge_pages(tables), ...); },
                   std::tie(bodies_, scratch_, marks_, ids_, spare_ids_, entries_, counts_, starts_, places_,
                            bounds_));
        lease_ = 0;
        knows_pulls_ = false;
    }

    void advance(u64 steps) override {
        if (physics_.collisions == Collisions::off && sources_.empty()) {
            coast(steps);
            return;
        }
        for (u64 step = 0; step < steps; ++step) {
            if (step == 0) apply_pulls(1);
            physics_.collisions == Collisions::off ? coast(1) : step_with_contacts();
            apply_pulls(step + 1 == steps ? 1 : 2);
        }
    }

    std::vector<Event> advance_and_log() override {
        make_room_for(count());
        advance(1);
        setup_.event_capacity = 0;
        return std::exchange(log_, {});
    }

    Totals totals() override { return totals_; }

    std::vector<Reading> read(Selection selection) override {
        find_pulls();
        std::vector<Reading> readings(selection.count);
        for_each_body([&](u32 index) {
            const u32 slot = slot_in(selection, ids_[index]);
            if (slot != NOBODY)
                readings[slot] = {bodies_[index], sums_at(index).potential_energy, marks_[ids_[index]]};
        });
        return readings;
    }

    Sums paint(const Anchor& anchor, Buffer& target) override {
        find_pulls();
        const std::span sprites = CpuDevice::view<Sprite>(target);
        std::vector<Sums> parts(count() / body_grain + 1);
        for_each_share([&](u32 begin, u32 end) {
            Sums sums{};
            for (u32 index = begin; index < end; ++index) {
                const u32 id = ids_[index];
                sprites[id] = sprite_of(&bodies_[index], id, marks_[id], &setup_, &anchor);
                add_sums(&sums, sums_at(index));
            }
            parts[begin / body_grain] = sums;
        });
        Sums sums{};
        for (const Sums& part : parts) add_sums(&sums, part);
        return sums;
    }

private:
    std::vector<Event> find_overlaps() override {
        const Setup moving = std::exchange(setup_, frozen(setup_));
        sort();
        make_room_for(count());
        const auto search_all = [&] {
            const Field field = sorted_field();
            for_each_body([&](u32 index) {
                Search search = start_search(&field, SEARCH_OVERLAPS, index, 0);
                search_grid(&field, &search, index + 1);
            });
        };
        search_all();
        take_events(search_all);
        setup_ = moving;
        lease_ = 0;
        return std::exchange(log_, {});
    }

    template <typename Visit>
    void for_each_share(Visit visit, std::size_t grain = body_grain) {
        device_.parallel_for(count(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
            visit(static_cast<u32>(begin), static_cast<u32>(end));
        });
    }

    template <typename Visit>
    void for_each_body(Visit visit) {
        for_each_share([&](u32 begin, u32 end) {
            for (u32 index = begin; index < end; ++index) visit(index);
        });
    }

    template <typename Visit>
    void for_each_part(std::span<const u32> list, Visit visit) {
        device_.parallel_for(list.size(), awake_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            visit(list.subspan(begin, end - begin));
        });
    }

    std::span<Body> bodies_in(u32 begin, u32 end) { return std::span(bodies_).subspan(begin, end - begin); }
    [[nodiscard]] const Attractor* attractors() const { return physics_.attractors.data(); }
    Pull* pulls() { return reinterpret_cast<Pull*>(scratch_.data()); }

    Field sorted_field() {
        auto* choices = reinterpret_cast<Choice*>(scratch_.data());
        auto* tracks = reinterpret_cast<Track*>(choices + count());
        return {&setup_,          levels_.data(),
                starts_.data(),   bodies_.data(),
                ids_.data(),      places_.data(),
                bounds_.data(),   tracks,
                choices,          reinterpret_cast<u32*>(tracks + count()),
                counters_.data(), marks_.data(),
                events_.data()};
    }

    Sums sums_at(u32 index) {
        return sums_of(&bodies_[index], ids_[index], sources_.empty() ? 0 : pulls()[index].potential, &setup_,
                       attractors());
    }

    void count_steps(u64 steps) {
        setup_.step = step_ += static_cast<u32>(steps);
        knows_pulls_ = false;
    }

    void coast(u64 steps) {
        for_each_share(
            [&](u32 begin, u32 end) {
                for (u64 step = 0; step < steps; ++step) {
                    for (Body& body : bodies_in(begin, end)) kick(&body, &setup_, attractors());
                    passes_.end_steps(setup_, attractors(), bodies_in(begin, end));
                }
            },
            256);
        count_steps(steps);
    }

    void find_pulls() {
        if (sources_.empty() || std::exchange(knows_pulls_, true)) return;
        for_each_body([&](u32 index) {
            if (ids_[index] >= setup_.first_source)
                sources_[ids_[index] - setup_.first_source] = bodies_[index];
        });
        Pull recoil{};
        if (setup_.recoils != 0) {
            const Body centre = centre_of_frame(attractors());
            passes_.sum_pulls(setup_, sources_, {&centre, 1}, &recoil);
        }
        for_each_share(
            [&](u32 begin, u32 end) {
                passes_.sum_pulls(setup_, sources_, bodies_in(begin, end), pulls() + begin);
                for (Pull& pull : std::span(pulls() + begin, end - begin)) {
                    for (int axis = 0; axis < 3; ++axis) pull.acceleration[axis] -= recoil.acceleration[axis];
                }
            },
            sources_.size() > 64 ? 64 : body_grain);
    }

    void apply_pulls(u32 halves) {
        if (sources_.empty()) return;
        find_pulls();
        for_each_body([&](u32 index) { kick_by(&bodies_[index], &pulls()[index], halves, &setup_); });
    }

    /// A counting sort by bucket, which moves the bodies themselves. They are nearly in order already.
    void sort() {
        const bool alone = device_.workers() == 1 || count() <= body_grain;
        for_each_share([&](u32 begin, u32 end) {
            passes_.locate(setup_, attractors(), levels_.data(), bodies_in(begin, end), &entries_[begin],
                           &buckets_[begin]);
            u32* counts = counts_.data();
            for (u32 i = begin; i < end; ++i)
                ranks_[i] = alone ? counts[buckets_[i]]++ : ATOMIC_ADD(&counts[buckets_[i]], 1U);
        });
        std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0U);
        std::ranges::fill(counts_, 0);
        std::ranges::fill(counters_, 0);
        for_each_share([&](u32 begin, u32 end) { scatter(begin, end); });
        std::swap(bodies_, scratch_);
        std::swap(ids_, spare_ids_);
        knows_pulls_ = false;
    }

    /// In passes, so that each keeps few streams of memory going.
    void scatter(std::size_t begin, std::size_t end) {
        const std::size_t stride = setup_.stride;
        u32* seats = ranks_.data();
        for (std::size_t i = begin; i < end; ++i) seats[i] += starts_[buckets_[i]];
        const Body* from = bodies_.data();
        Body* to = scratch_.data();
        for (std::size_t i = begin; i < end; ++i) to[seats[i]] = from[i];
        for (std::size_t i = begin; i < end; ++i) {
            const Entry entry = entries_[i];
            const u32 seat = seats[i];
            for (std::size_t axis = 0; axis < 3; ++axis) places_[axis * stride + seat] = entry.place[axis];
            bounds_[seat] = entry.bound;
            spare_ids_[seat] = ids_[i];
        }
    }

    /// As many steps as nearly all bodies of the finest level can travel and still fit it.
    [[nodiscard]] u32 affordable_lease() const {
        if (setup_.attractors != 0 || !sources_.empty()) return 1;
        const double reach = levels_[0].reach / setup_.inverse_unit;
        std::vector<double> steps;
        for (std::size_t index = 0; index < count(); index += 1 + count() / 2048) {
            const Body& body = bodies_[index];
            const double fitting = 2 * (reach - body.radius) / (speed_of(&body) * setup_.dt);
            if (!is_gone(&body)) steps.push_back(fitting >= 1 ? std::min<double>(fitting, longest_lease) : 0);
        }
        // Where many are in coarser levels anyway, a few more hardly matter.
        const auto in_coarser = static_cast<double>(std::ranges::count(steps, 0.0));
        const auto nth =
            static_cast<std::size_t>(2 * in_coarser + share_sent_up * static_cast<double>(steps.size()));
        if (nth >= steps.size()) return 1;
        std::ranges::nth_element(steps, steps.begin() + static_cast<std::ptrdiff_t>(nth));
        return std::max(1U, static_cast<u32>(steps[nth]));
    }

    Calendar calendar() {
        const std::size_t words = count() / 64 + 1;
        return {calendar_.data() + (calendar_.size() - lease_ * words), words, lease_, 1 / setup_.dt,
                reinterpret_cast<Dates*>(entries_.data())};
    }

    void start_lease() {
        lease_ = std::min(affordable_lease(), lease_limit_);
        setup_.horizon = lease_ * setup_.dt;
        sort();
        calendar_.assign(lease_ * (std::size_t{count()} / 64 + 1), 0);
        const Field field = sorted_field();
        for_each_share([&](u32 begin, u32 end) {
            std::memset(field.tracks + begin, 0, (end - begin) * sizeof(Track));
            std::memset(calendar().dates + begin, 0, (end - begin) * sizeof(Dates));
        });
        for_each_share([&](u32 begin, u32 end) { passes_.fill_calendar(field, calendar(), begin, end); });
    }

    /// Lists the bodies that are due as those of the first round.
    std::span<const u32> wake_due(const Field& field) {
        const Calendar due = calendar();
        u32* list = AWAKE_LIST(&field, 0U);
        u32 length = 0;
        for (u32 word = 0; word < due.row_words; ++word) {
            for (u64 rest = due.rows[word]; rest != 0; rest &= rest - 1)
                list[length++] = 64 * word + static_cast<u32>(std::countr_zero(rest));
        }
        return {list, length};
    }

    void search(std::span<const u32> list, u32 purpose, u32 round) {
        const Field field = sorted_field();
        for_each_part(list, [&](std::span<const u32> part) {
            passes_.search(field, calendar(), part, purpose, round);
        });
    }

    void run_rounds(const Field& field) {
        for (u32 round = 0; round <= setup_.max_rounds && counters_[AWAKE_COUNT(round)] != 0; ++round) {
            const std::span<const u32> awake(AWAKE_LIST(&field, round), counters_[AWAKE_COUNT(round)]);
            search(awake, SEARCH_CHOOSE, round);
            const std::span<const u32> poked(POKED_LIST(&field), counters_[POKED_COUNT(round)]);
            search(poked, SEARCH_CHOOSE, round);
            for (const std::span<const u32> list : {awake, poked})
                for_each_part(list, [&](std::span<const u32> part) { passes_.settle(field, part, round); });
            take_events([] {});  // a round has fewer collisions than there are bodies
            // Whoever has a history was awake in the first round, or poked.
            const std::span<const u32> newcomers = round == 0 ? awake : poked;
            if (touched_.size() < count())
                touched_.insert(touched_.end(), newcomers.begin(), newcomers.end());
        }
        if (touched_.size() >= count()) std::memset(field.tracks, 0, count() * sizeof(Track));
        for (const u32 index : touched_) field.tracks[index] = {};
        touched_.clear();
    }

    void step_with_contacts() {
        if (lease_ == 0) start_lease();
        setup_.horizon = lease_ * setup_.dt;
        std::fill(counters_.begin() + COLLISION_COUNT, counters_.end(), 0);
        const Field field = sorted_field();
        const std::span<const u32> due = wake_due(field);
        if (physics_.collisions == Collisions::detect) {
            search(due, SEARCH_PASSING, 0);
            take_events([&] { search(due, SEARCH_PASSING_AGAIN, 0); });
        } else {
            counters_[AWAKE_COUNT(0)] = static_cast<u32>(due.size());
            run_rounds(field);
        }
        add_up(&field, &totals_, 0);

        std::atomic<bool> keeps_paths = true;
        for_each_share([&](u32 begin, u32 end) {
            if (!passes_.end_steps(setup_, attractors(), bodies_in(begin, end))) keeps_paths = false;
        });
        --lease_;
        const bool has_many_strays =
            u64{counters_[STRAY_COUNT]} * due.size() > tolerable_stray_looks * count();
        if (lease_ != 0 && (has_many_strays || !keeps_paths)) {
            // A long lease is dear to start, so the next one is nearer to what this one lasted.
            const auto planned = static_cast<u32>(calendar_.size() / calendar().row_words);
            lease_limit_ = planned - (lease_ + 1) / 2;
            lease_ = 0;
        } else if (lease_ == 0 && !has_many_strays) {
            lease_limit_ = std::min(lease_limit_ + 1, longest_lease);
        }
        count_steps(1);
    }

    void make_room_for(u32 events) {
        if (events_.size() < events) events_.resize(events);
        setup_.event_capacity = events;
    }

    /// Moves the events to the log. If they did not fit, `search_again` finds them once more.
    template <typename SearchAgain>
    void take_events(SearchAgain search_again) {
        const u32 number = std::exchange(counters_[EVENT_COUNT], 0);
        if (number > setup_.event_capacity) {
            make_room_for(number);
            search_again();
            counters_[EVENT_COUNT] = 0;
        }
        log_.insert(log_.end(), events_.begin(), events_.begin() + number);
    }

    CpuDevice& device_;
    CpuPasses passes_ = best_cpu_passes();
    Physics physics_;
    Setup setup_{};
    Totals totals_{};
    u32 step_;
    u32 lease_ = 0;  // the steps that are left of it
    u32 lease_limit_ = longest_lease / 2;
    bool knows_pulls_ = false;

    std::vector<Body> bodies_;
    std::vector<Mark> marks_;
    std::vector<u32> ids_ = first_ids();
    /// Where the sort puts the bodies; then the choices, tracks and lists; and between steps the pulls.
    std::vector<Body> scratch_;
    std::vector<u32> spare_ids_ = std::vector<u32>(count());
    std::vector<Entry> entries_ = std::vector<Entry>(count());  // after the sort, the dates
    static_assert(sizeof(Dates) == sizeof(Entry));
    std::vector<u32> buckets_ = std::vector<u32>(count());
    std::vector<u32> ranks_ = std::vector<u32>(count());
    std::vector<Level> levels_;
    std::vector<Body> sources_;
    std::vector<u32> counts_, starts_, places_, counters_, touched_;
    std::vector<float> bounds_;
    std::vector<u64> calendar_;
    std::vector<Event> events_, log_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, std::vector<Body> bodies, EngineOptions options) {
    return std::make_unique<CpuEngine>(device, std::move(bodies), std::move(options));
}

}  // namespace triptych::asteroids
