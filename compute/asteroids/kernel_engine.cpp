#include <numeric>

#include "compute/asteroids/engine.hpp"
#include "compute/asteroids/search.h"
#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::asteroids {
namespace {

class KernelEngine final : public Engine {
public:
    KernelEngine(KernelDevice& device, const std::vector<Body>& bodies, std::size_t small_field)
        : device_(device),
          small_field_(small_field),
          count_(bodies.size()),
          bodies_(device.upload(bodies)),
          ids_(device.upload(first_ids(bodies.size()))) {}

    void configure(const Physics& physics, const GridPlan& grid) override {
        const Setup setup = make_setup(grid, physics, count_);
        if (setup.stride != setup_.stride) {
            const std::size_t column = setup.stride * sizeof(u32);
            seats_ = device_.allocate(2 * column);
            places_ = device_.allocate(3 * column);
            lists_ = device_.allocate(LIST_COLUMNS * column);
        }
        if (setup.buckets != setup_.buckets) {
            counts_ = device_.allocate_filled((setup.buckets + std::size_t{1}) * sizeof(u32));
            starts_ = device_.allocate(counts_->bytes());
        }
        levels_ = device_.upload(grid.levels);
        attractors_ = device_.upload(physics.attractors);
        counters_ = device_.allocate(COUNTER_WORDS(setup.max_rounds) * sizeof(u32));
        collisions_ = physics.collisions;
        setup_ = setup;
    }

    void advance(u64 steps) override {
        while (steps != 0) {
            const Stopwatch watch;
            const bool is_small = count_ <= small_field_ && setup_.buckets <= 16 * small_field_;
            Pacer& pacer = collisions_ == Collisions::off ? coasting_pacer_
                                                          : (is_small ? small_pacer_ : queueing_pacer_);
            const auto batch = static_cast<u32>(std::min(steps, pacer.size()));
            if (collisions_ == Collisions::off) {
                coast_->launch(per_body(), setup_, attractors_, batch, bodies_);
            } else {
                if (is_small)
                    launch_with_lobby(*step_in_one_group_, one_group(), setup_, attractors_, bounces(), batch,
                                      totals_);
                for (u32 step = 0; step < batch && !is_small; ++step) begin_step(step != 0);
                end_last_step_->launch(per_body(), setup_, attractors_, bodies_);
            }
            device_.read(*totals_, std::span(&known_totals_, 1));
            pacer.record(batch, watch.seconds());
            steps -= batch;
        }
    }

    Totals totals() override { return known_totals_; }

    std::vector<Body> bodies() override {
        const auto sorted = device_.download<Body>(*bodies_, count_);
        const auto ids = device_.download<u32>(*ids_, count_);
        std::vector<Body> by_id(count_);
        for (std::size_t index = 0; index < count_; ++index) by_id[ids[index]] = sorted[index];
        return by_id;
    }

    std::vector<GridCell> grid_cells() override {
        const auto cells = device_.allocate(count_ * sizeof(GridCell));
        program_->kernel("find_cells")->launch(per_body(), setup_, bodies_, ids_, cells);
        return device_.download<GridCell>(*cells, count_);
    }

    std::vector<Pair> overlaps() override {
        const Setup still = frozen(setup_);
        std::unique_ptr<Buffer> pairs;
        const u32 count = search_until_all_fit(setup_.bodies, [&](u32 capacity) {
            pairs = device_.allocate(capacity * sizeof(Pair));
            sort(still, false);
            launch_on_field(*program_->kernel("list_overlaps"), per_body(), still, pairs, capacity);
            u32 found = 0;
            device_.read(*counters_, std::span(&found, 1), OVERLAP_COUNT);
            return found;
        });
        return device_.download<Pair>(*pairs, count);
    }

    double paint(const Anchor& anchor, Buffer& target) override {
        const LaunchShape shape{std::min(per_body().groups, max_paint_groups), MAX_GROUP_SIZE};
        paint_->launch(shape, setup_, anchor, bodies_, ids_, target, energies_);
        const auto energies = device_.download<double>(*energies_, shape.groups);
        return std::accumulate(energies.begin(), energies.end(), 0.0);
    }

private:
    static constexpr unsigned max_paint_groups = 256;
    static constexpr unsigned max_scan_groups = 1024;

    [[nodiscard]] LaunchShape per_body() const { return KernelDevice::shape_for(count_); }
    /// A processor runs a group's work-items one after another, so more than one only adds barriers.
    [[nodiscard]] LaunchShape one_group() const { return {1, device_.info().is_gpu ? MAX_GROUP_SIZE : 1U}; }
    [[nodiscard]] u32 bounces() const { return static_cast<u32>(collisions_ == Collisions::bounce); }

    template <typename... More>
    void launch_on_field(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        kernel.launch(shape, setup, levels_, starts_, bodies_, ids_, places_, bounds_, tracks_, choices_,
                      lists_, counters_, more...);
    }

    template <typename... More>
    void launch_with_lobby(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        launch_on_field(kernel, shape, setup, waiting_bodies_, waiting_ids_, entries_, seats_, counts_,
                        more...);
    }

    void sort(const Setup& setup, bool ends_step) {
        launch_with_lobby(*locate_, per_body(), setup, attractors_, static_cast<u32>(ends_step));
        const u32 length = setup.buckets + 1;
        const LaunchShape scan{std::min((length + 2047) / 2048, max_scan_groups), MAX_GROUP_SIZE};
        const u32 share = (length + scan.groups - 1) / scan.groups;
        sum_counts_->launch(scan, length, share, counts_, sums_);
        scan_counts_->launch(scan, length, share, sums_, counts_, starts_);
        launch_with_lobby(*scatter_, per_body(), setup);
    }

    /// All of a step but its drift, which the next step's first kernel does.
    void begin_step(bool ends_step) {
        sort(setup_, ends_step);
        launch_on_field(*find_contacts_, per_body(), setup_, bounces());
        // As many rounds get the whole device as were busy lately. Few bodies are awake in them.
        const LaunchShape wide = KernelDevice::shape_for(count_ / 8);
        u32 round = 0;
        // That figure may be a batch old, and a large field must not wake up in one group.
        const u32 busy_rounds = std::max(known_totals_.busy_rounds, count_ > 20'000 ? 2U : 0U);
        for (; round < std::min(busy_rounds, setup_.max_rounds); ++round) {
            for (u32 poked = 0; poked < (round == 0 ? 1 : 2); ++poked)
                launch_on_field(*choose_round_, wide, setup_, round, poked);
            launch_on_field(*settle_round_, wide, setup_, round);
        }
        launch_on_field(*close_step_, one_group(), setup_, round, totals_);
    }

    KernelDevice& device_;
    std::size_t small_field_;
    std::size_t count_;
    Setup setup_{};
    Collisions collisions_ = Collisions::off;
    Totals known_totals_{0, 0, 0, 2};
    Pacer coasting_pacer_{0.03, 1, 1 << 20};  // steps in a launch
    Pacer small_pacer_{0.03, 1, 4096};        // likewise
    Pacer queueing_pacer_{0.1, 1, 256};       // steps queued before the host waits

    std::unique_ptr<Program> program_ = device_.load("compute/asteroids/kernels.cl");
    std::unique_ptr<Kernel> coast_ = program_->kernel("coast");
    std::unique_ptr<Kernel> end_last_step_ = program_->kernel("end_last_step");
    std::unique_ptr<Kernel> locate_ = program_->kernel("locate");
    std::unique_ptr<Kernel> sum_counts_ = program_->kernel("sum_counts");
    std::unique_ptr<Kernel> scan_counts_ = program_->kernel("scan_counts");
    std::unique_ptr<Kernel> scatter_ = program_->kernel("scatter");
    std::unique_ptr<Kernel> find_contacts_ = program_->kernel("find_contacts");
    std::unique_ptr<Kernel> choose_round_ = program_->kernel("choose_round");
    std::unique_ptr<Kernel> step_in_one_group_ = program_->kernel("step_in_one_group");
    std::unique_ptr<Kernel> settle_round_ = program_->kernel("settle_round");
    std::unique_ptr<Kernel> close_step_ = program_->kernel("close_step");
    std::unique_ptr<Kernel> paint_ = program_->kernel("paint");

    std::unique_ptr<Buffer> bodies_;
    std::unique_ptr<Buffer> ids_;
    std::unique_ptr<Buffer> waiting_bodies_ = device_.allocate(bodies_->bytes());
    std::unique_ptr<Buffer> waiting_ids_ = device_.allocate(ids_->bytes());
    std::unique_ptr<Buffer> entries_ = device_.allocate(count_ * sizeof(Entry));
    std::unique_ptr<Buffer> bounds_ = device_.allocate(count_ * sizeof(float));
    std::unique_ptr<Buffer> tracks_ = device_.allocate(count_ * sizeof(Track));
    std::unique_ptr<Buffer> choices_ = device_.allocate(count_ * sizeof(Choice));
    std::unique_ptr<Buffer> sums_ = device_.allocate(max_scan_groups * sizeof(u32));
    std::unique_ptr<Buffer> energies_ = device_.allocate(max_paint_groups * sizeof(double));
    std::unique_ptr<Buffer> totals_ = device_.allocate_filled(sizeof(Totals));
    std::unique_ptr<Buffer> seats_, places_, lists_, counts_, starts_, levels_, attractors_, counters_;
};

}  // namespace

std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const std::vector<Body>& bodies,
                                           std::size_t small_field) {
    return std::make_unique<KernelEngine>(device, bodies, small_field);
}

}  // namespace triptych::asteroids
