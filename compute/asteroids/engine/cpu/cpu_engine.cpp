// Where no force acts, paths stay straight until bodies collide. So this engine sorts spheres that hold
// several steps' paths, and keeps that sort for those steps: a lease. One sweep fills a calendar with the
// step of each contact, and a step then only drifts the bodies and runs the rounds of those that are due.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/cpu/cpu_field.hpp"
#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/readings.h"

namespace triptych::asteroids {
namespace {

constexpr std::size_t body_grain = CpuField::body_grain;
constexpr std::size_t awake_grain = 128;
constexpr u32 longest_lease = 16;
/// The share of the finest level's bodies that a lease may send to coarser ones.
constexpr double share_sent_up = 0.002;
/// Strays make every search dearer. With more pairs of the two in a step than this for each body, a new sort
/// is cheaper.
constexpr u64 tolerable_stray_looks = 2;

class CpuEngine final : public Engine {
public:
    CpuEngine(CpuDevice& device, std::vector<Body> bodies, EngineOptions options)
        : Engine(bodies.size()),
          step_(static_cast<u32>(options.step)),
          tables_(device, std::move(bodies), first_ids(), std::move(options.marks), std::move(options.stop)) {
    }

    void configure(const Physics& physics, const GridPlan& grid) override {
        physics_ = physics;
        setup_ = make_setup(grid, physics, count());
        setup_.step = step_;
        tables_.lay_out(setup_, grid.levels);
        sources_.resize(count() - setup_.first_source);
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
        const Field field = sorted_field();
        std::vector<Reading> readings(selection.count);
        tables_.for_each_body([&](u32 index) {
            const u32 slot = slot_in(selection, field.ids[index]);
            if (slot != NOBODY)
                readings[slot] = {field.bodies[index], sums_at(field, index).potential_energy,
                                  field.marks[field.ids[index]]};
        });
        return readings;
    }

    Sums paint(const Anchor& anchor, Buffer& target) override {
        find_pulls();
        const Field field = sorted_field();
        const std::span sprites = CpuDevice::view<Sprite>(target);
        std::vector<Sums> parts(count() / body_grain + 1);
        tables_.for_each_share([&](u32 begin, u32 end) {
            Sums sums{};
            for (u32 index = begin; index < end; ++index) {
                const u32 id = field.ids[index];
                sprites[id] = sprite_of(&field.bodies[index], id, field.marks[id], &setup_, &anchor);
                add_sums(&sums, sums_at(field, index));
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
        sort(false);
        make_room_for(count());
        const auto search_all = [&] {
            const Field field = sorted_field();
            tables_.for_each_body([&](u32 index) {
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

    [[nodiscard]] const Attractor* attractors() const { return physics_.attractors.data(); }
    Field sorted_field() { return tables_.view(setup_, events_.data()); }

    Sums sums_at(const Field& field, u32 index) {
        return sums_of(&field.bodies[index], field.ids[index],
                       sources_.empty() ? 0 : tables_.pulls()[index].potential, &setup_, attractors());
    }

    void count_steps(u64 steps) {
        setup_.step = step_ += static_cast<u32>(steps);
        knows_pulls_ = false;
    }

    void coast(u64 steps) {
        tables_.for_each_share(
            [&](u32 begin, u32 end) {
                for (u64 step = 0; step < steps; ++step) {
                    for (Body& body : tables_.bodies_in(begin, end)) kick(&body, &setup_, attractors());
                    motion_.end_steps(setup_, attractors(), tables_.bodies_in(begin, end));
                }
            },
            256);
        count_steps(steps);
    }

    void find_pulls() {
        if (sources_.empty() || std::exchange(knows_pulls_, true)) return;
        const Field field = sorted_field();
        tables_.for_each_body([&](u32 index) {
            if (field.ids[index] >= setup_.first_source)
                sources_[field.ids[index] - setup_.first_source] = field.bodies[index];
        });
        tables_.make_room_for_pulls();
        Pull recoil{};
        if (setup_.recoils != 0) {
            const Body centre = centre_of_frame(attractors());
            motion_.sum_pulls(setup_, sources_, {&centre, 1}, &recoil);
        }
        tables_.for_each_share(
            [&](u32 begin, u32 end) {
                motion_.sum_pulls(setup_, sources_, tables_.bodies_in(begin, end), tables_.pulls() + begin);
                for (Pull& pull : std::span(tables_.pulls() + begin, end - begin)) {
                    for (int axis = 0; axis < 3; ++axis) pull.acceleration[axis] -= recoil.acceleration[axis];
                }
            },
            sources_.size() > 64 ? 64 : body_grain);
    }

    void apply_pulls(u32 halves) {
        if (sources_.empty()) return;
        find_pulls();
        const Field field = sorted_field();
        tables_.for_each_body(
            [&](u32 index) { kick_by(&field.bodies[index], &tables_.pulls()[index], halves, &setup_); });
    }

    void sort(bool sends_astray) {
        tables_.sort(setup_, attractors(), sends_astray);
        knows_pulls_ = false;
    }

    /// As many steps as nearly all bodies of the finest level can travel and still fit it.
    [[nodiscard]] u32 affordable_lease() {
        if (setup_.attractors != 0 || !sources_.empty()) return 1;
        const Field field = sorted_field();
        // A grid of few cells holds any path, but long ones would all meet each other.
        const double reach = (setup_.levels > 1 ? field.levels[0].reach : 0.5) / setup_.inverse_unit;
        std::vector<double> steps;
        double long_paths = 0;  // in cells a step
        for (std::size_t index = 0; index < count(); index += 1 + count() / 2048) {
            const Body& body = field.bodies[index];
            const double fitting = 2 * (reach - body.radius) / (speed_of(&body) * setup_.dt);
            if (!is_gone(&body)) steps.push_back(fitting >= 1 ? std::min<double>(fitting, longest_lease) : 0);
            const double path = speed_of(&body) * setup_.dt * setup_.inverse_unit;
            long_paths += path > 1 ? path : 0;
        }
        if (32 * long_paths > static_cast<double>(steps.size())) return 1;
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
                tables_.dates()};
    }

    void start_lease() {
        lease_ = std::min(affordable_lease(), lease_limit_);
        setup_.horizon = lease_ * setup_.dt;
        sort(lease_ == 1 && physics_.collisions != Collisions::detect);
        calendar_.assign(lease_ * (std::size_t{count()} / 64 + 1), 0);
        const Field field = sorted_field();
        tables_.for_each_share([&](u32 begin, u32 end) {
            std::memset(field.tracks + begin, 0, (end - begin) * sizeof(Track));
            std::memset(calendar().dates + begin, 0, (end - begin) * sizeof(Dates));
        });
        tables_.for_each_share([&](u32 begin, u32 end) {
            constexpr u32 slice = 256;  // where each body may meet all others, a whole share takes minutes
            for (u32 first = begin; first < end && !tables_.is_stopped(); first += slice)
                searches_.fill_calendar(field, calendar(), first, std::min(first + slice, end));
        });
        searches_.lay_trails(field, field.counters[STRAY_COUNT]);
        search({STRAY_LIST(&field), field.counters[STRAY_COUNT]}, SEARCH_WAKE, 0);
    }

    [[nodiscard]] bool has_many_strays(const Field& field, std::size_t searches) const {
        const u64 strays = field.counters[STRAY_COUNT];
        return strays * searches > tolerable_stray_looks * count() ||
               field.counters[TRAIL_LENGTH] > 8 * strays + count() / 64;
    }

    /// Makes the present step its last.
    void shorten_lease() {
        // A long lease is dear to start, so the next one is nearer to what this one lasted.
        lease_limit_ = static_cast<u32>(calendar_.size() / calendar().row_words) - lease_ / 2;
        was_shortened_ = true;
        lease_ = 1;
        setup_.horizon = setup_.dt;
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

    void search(std::span<const u32> list, u32 purpose, u32 round, bool are_poked = false) {
        const Field field = sorted_field();
        tables_.for_each_range(list.size(), awake_grain, [&](u32 begin, u32 end) {
            searches_.search(field, calendar(), list.subspan(begin, end - begin), purpose, round, are_poked);
        });
    }

    /// Uses up the list. The next round's keeps its order, so each thread stays with the bodies in its cache.
    void settle(const Field& field, std::span<u32> list, u32 round) {
        std::vector<std::span<const u32>> stayers((list.size() + awake_grain - 1) / awake_grain);
        tables_.for_each_range(list.size(), awake_grain, [&](u32 begin, u32 end) {
            const std::span part = list.subspan(begin, end - begin);
            stayers[begin / awake_grain] = part.first(searches_.settle(field, part, round));
        });
        u32& length = field.counters[AWAKE_COUNT(round + 1)];
        for (const std::span<const u32> part : stayers) {
            std::ranges::copy(part, AWAKE_LIST(&field, round + 1) + length);
            length += static_cast<u32>(part.size());
        }
    }

    void run_rounds(const Field& field) {
        for (u32 round = 0; round <= setup_.max_rounds && field.counters[AWAKE_COUNT(round)] != 0; ++round) {
            const std::span awake(AWAKE_LIST(&field, round), field.counters[AWAKE_COUNT(round)]);
            // The trails of a lease's later steps would be laid in vain.
            if (lease_ > 1 && has_many_strays(field, awake.size())) shorten_lease();
            searches_.lay_trails(field, static_cast<u32>(awake.size()));
            search(awake, SEARCH_CHOOSE, round);
            const std::span poked(POKED_LIST(&field), field.counters[POKED_COUNT(round)]);
            search(poked, SEARCH_CHOOSE, round, true);
            // Whoever has a history was awake in the first round, or poked.
            const std::span<const u32> newcomers = round == 0 ? awake : poked;
            if (touched_.size() < count())
                touched_.insert(touched_.end(), newcomers.begin(), newcomers.end());
            settle(field, awake, round);
            settle(field, poked, round);
            take_events([] {});  // a round has fewer collisions than there are bodies
        }
        if (touched_.size() >= count()) std::memset(field.tracks, 0, count() * sizeof(Track));
        for (const u32 index : touched_) field.tracks[index] = {};
        touched_.clear();
    }

    void step_with_contacts() {
        if (lease_ == 0) start_lease();
        setup_.horizon = lease_ * setup_.dt;
        const Field field = sorted_field();
        std::fill(field.counters + COLLISION_COUNT, field.counters + COUNTER_WORDS(setup_.max_rounds), 0);
        const std::span<const u32> due = wake_due(field);
        if (physics_.collisions == Collisions::detect) {
            search(due, SEARCH_PASSING, 0);
            take_events([&] { search(due, SEARCH_PASSING_AGAIN, 0); });
        } else {
            field.counters[AWAKE_COUNT(0)] = static_cast<u32>(due.size());
            run_rounds(field);
        }
        add_up(&field, &totals_, 0);

        std::atomic<bool> keeps_paths =
            field.counters[AWAKE_COUNT(setup_.max_rounds)] == 0;  // else some were held
        tables_.for_each_share([&](u32 begin, u32 end) {
            if (!motion_.end_steps(setup_, attractors(), tables_.bodies_in(begin, end))) keeps_paths = false;
        });
        const bool has_strayed = has_many_strays(field, due.size());
        if (lease_ > 1 && (has_strayed || !keeps_paths)) shorten_lease();
        if (--lease_ == 0 && !has_strayed && !std::exchange(was_shortened_, false))
            lease_limit_ = std::min(lease_limit_ + 1, longest_lease);
        count_steps(1);
    }

    void make_room_for(u32 events) {
        if (events_.size() < events) events_.resize(events);
        setup_.event_capacity = events;
    }

    /// Moves the events to the log. If they did not fit, `search_again` finds them once more.
    template <typename SearchAgain>
    void take_events(SearchAgain search_again) {
        const Field field = sorted_field();
        const u32 number = std::exchange(field.counters[EVENT_COUNT], 0);
        if (number > setup_.event_capacity) {
            make_room_for(number);
            search_again();
            field.counters[EVENT_COUNT] = 0;
        }
        log_.insert(log_.end(), events_.begin(), events_.begin() + number);
    }

    MotionPasses motion_ = best_motion_passes();
    SearchPasses searches_ = best_search_passes();
    Physics physics_;
    Setup setup_{};
    Totals totals_{};
    u32 step_;
    u32 lease_ = 0;  // the steps that are left of it
    u32 lease_limit_ = longest_lease / 2;
    bool was_shortened_ = false;
    bool knows_pulls_ = false;

    CpuField tables_;
    std::vector<Body> sources_;
    std::vector<u32> touched_;
    std::vector<u64> calendar_;
    std::vector<Event> events_, log_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, std::vector<Body> bodies, EngineOptions options) {
    return std::make_unique<CpuEngine>(device, std::move(bodies), std::move(options));
}

}  // namespace triptych::asteroids
