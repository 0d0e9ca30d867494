#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "compute/asteroids/cpu_passes.hpp"
#include "compute/asteroids/engine.hpp"
#include "compute/asteroids/rounds.h"
#include "compute/device/cpu/cpu_device.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::size_t body_grain = 2048;
constexpr std::size_t awake_grain = 256;

class CpuEngine final : public Engine {
public:
    CpuEngine(CpuDevice& device, const std::vector<Body>& bodies)
        : device_(device), count_(bodies.size()), bodies_(bodies), ids_(first_ids(count_)) {}

    void configure(const Physics& physics, const GridPlan& grid) override {
        physics_ = physics;
        levels_ = grid.levels;
        setup_ = make_setup(grid, physics, count_);
        counts_.assign(setup_.buckets + std::size_t{1}, 0);
        starts_.resize(counts_.size());
        places_.resize(3 * std::size_t{setup_.stride});
        bounds_.resize(setup_.stride);
        lists_.resize(LIST_COLUMNS * std::size_t{setup_.stride});
        counters_.resize(COUNTER_WORDS(setup_.max_rounds));
    }

    void advance(u64 steps) override {
        if (steps == 0) return;
        const Attractor* attractors = physics_.attractors.data();
        if (physics_.collisions == Collisions::off) {
            device_.parallel_for(count_, 256, [&](std::size_t begin, std::size_t end, unsigned) {
                for (u64 step = 0; step < steps; ++step) {
                    for (Body& body : std::span(bodies_).subspan(begin, end - begin)) {
                        kick(&body, &setup_, attractors);
                        end_step(&body, &setup_, attractors);
                    }
                }
            });
            return;
        }
        for (u64 step = 0; step < steps; ++step) collide(sort(setup_, step != 0));
        for_each_body([&](u32 index) { end_step(&bodies_[index], &setup_, attractors); });
    }

    Totals totals() override { return totals_; }

    std::vector<Body> bodies() override {
        std::vector<Body> by_id(count_);
        for_each_body([&](u32 index) { by_id[ids_[index]] = bodies_[index]; });
        return by_id;
    }

    std::vector<GridCell> grid_cells() override {
        std::vector<GridCell> cells(count_);
        for_each_body([&](u32 index) { cells[ids_[index]] = grid_cell_of(&bodies_[index], &setup_); });
        return cells;
    }

    std::vector<Pair> overlaps() override {
        const Setup still = frozen(setup_);
        std::vector<Pair> pairs;
        pairs.resize(search_until_all_fit(setup_.bodies, [&](u32 capacity) {
            pairs.resize(capacity);
            const Field field = sort(still, false);
            for_each_body([&](u32 index) {
                Search search = start_search(&field, SEARCH_OVERLAPS, index, 0);
                search.pairs = pairs.data();
                search.pair_capacity = capacity;
                search_grid(&field, &search, index + 1);
            });
            return counters_[OVERLAP_COUNT];
        }));
        return pairs;
    }

    double paint(const Anchor& anchor, Buffer& target) override {
        const std::span sprites = CpuDevice::view<Sprite>(target);
        std::vector<double> energies((count_ + body_grain - 1) / body_grain);
        device_.parallel_for(count_, body_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            double energy = 0;
            for (std::size_t index = begin; index < end; ++index) {
                sprites[ids_[index]] = sprite_of(&bodies_[index], ids_[index], &setup_, &anchor);
                energy += kinetic_energy(&bodies_[index]);
            }
            energies[begin / body_grain] = energy;
        });
        return std::accumulate(energies.begin(), energies.end(), 0.0);
    }

private:
    template <typename Visit>
    void for_each_body(Visit visit) {
        device_.parallel_for(count_, body_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            for (auto index = static_cast<u32>(begin); index < end; ++index) visit(index);
        });
    }

    /// A counting sort by bucket, which moves the bodies themselves. They are nearly in order already.
    Field sort(const Setup& setup, bool ends_step) {
        const bool alone = device_.workers() == 1 || count_ <= body_grain;
        device_.parallel_for(count_, body_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            passes_.locate(setup, physics_.attractors.data(), levels_.data(), ends_step,
                           std::span(bodies_).subspan(begin, end - begin), &entries_[begin],
                           &buckets_[begin]);
            u32* counts = counts_.data();
            for (std::size_t i = begin; i < end; ++i)
                ranks_[i] = alone ? counts[buckets_[i]]++ : ATOMIC_ADD(&counts[buckets_[i]], 1U);
        });

        std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0U);
        std::ranges::fill(counts_, 0);
        std::ranges::fill(counters_, 0);

        device_.parallel_for(count_, body_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            scatter(begin, end, setup.stride);
        });
        std::swap(bodies_, spare_bodies_);
        std::swap(ids_, spare_ids_);
        return {&setup,          levels_.data(), starts_.data(),  bodies_.data(),
                ids_.data(),     places_.data(), bounds_.data(),  tracks_.data(),
                choices_.data(), lists_.data(),  counters_.data()};
    }

    /// In passes, so that each keeps few streams of memory going.
    void scatter(std::size_t begin, std::size_t end, std::size_t stride) {
        u32* seats = ranks_.data();
        for (std::size_t i = begin; i < end; ++i) seats[i] += starts_[buckets_[i]];
        const Body* from = bodies_.data();
        Body* to = spare_bodies_.data();
        for (std::size_t i = begin; i < end; ++i) to[seats[i]] = from[i];
        for (std::size_t i = begin; i < end; ++i) {
            const Entry entry = entries_[i];
            const u32 seat = seats[i];
            for (std::size_t axis = 0; axis < 3; ++axis) places_[axis * stride + seat] = entry.place[axis];
            bounds_[seat] = entry.bound;
            spare_ids_[seat] = ids_[i];
        }
        std::memset(&tracks_[begin], 0, (end - begin) * sizeof(Track));
    }

    void collide(const Field& field) {
        device_.parallel_for(count_, body_grain, [&](std::size_t begin, std::size_t end, unsigned) {
            passes_.wake_contacts(field, static_cast<u32>(begin), static_cast<u32>(end));
        });
        if (physics_.collisions == Collisions::detect) {
            const std::span<const u32> awake(AWAKE_LIST(&field, 0U),
                                             std::exchange(counters_[AWAKE_COUNT(0)], 0));
            device_.parallel_for(awake.size(), awake_grain,
                                 [&](std::size_t begin, std::size_t end, unsigned) {
                                     for (const u32 index : awake.subspan(begin, end - begin))
                                         count_passing(&field, index);
                                 });
        }
        for (u32 round = 0; round <= setup_.max_rounds && counters_[AWAKE_COUNT(round)] != 0; ++round) {
            const auto run = [&](auto pass, std::span<const u32> list) {
                device_.parallel_for(list.size(), awake_grain,
                                     [&](std::size_t begin, std::size_t end, unsigned) {
                                         pass(field, list.subspan(begin, end - begin), round);
                                     });
            };
            const std::span<const u32> awake(AWAKE_LIST(&field, round), counters_[AWAKE_COUNT(round)]);
            run(passes_.choose, awake);
            const std::span<const u32> poked(POKED_LIST(&field), counters_[POKED_COUNT(round)]);
            run(passes_.choose, poked);
            run(passes_.settle, awake);
            run(passes_.settle, poked);
        }
        add_up(&field, &totals_, 0);
    }

    CpuDevice& device_;
    CpuPasses passes_ = best_cpu_passes();
    std::size_t count_;
    Physics physics_;
    Setup setup_{};
    Totals totals_{};

    std::vector<Body> bodies_;
    std::vector<u32> ids_;
    std::vector<Body> spare_bodies_ = std::vector<Body>(count_);
    std::vector<u32> spare_ids_ = std::vector<u32>(count_);
    std::vector<Entry> entries_ = std::vector<Entry>(count_);
    std::vector<u32> buckets_ = std::vector<u32>(count_);
    std::vector<u32> ranks_ = std::vector<u32>(count_);
    std::vector<Track> tracks_ = std::vector<Track>(count_);
    std::vector<Choice> choices_ = std::vector<Choice>(count_);
    std::vector<Level> levels_;
    std::vector<u32> counts_, starts_, places_, lists_, counters_;
    std::vector<float> bounds_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(CpuDevice& device, const std::vector<Body>& bodies) {
    return std::make_unique<CpuEngine>(device, bodies);
}

}  // namespace triptych::asteroids
