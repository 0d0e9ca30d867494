#include "compute/asteroids/engine/collision/search.h"
#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/readings.h"
#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/lazy_program.hpp"

namespace triptych::asteroids {
namespace {

/// `Format` is DoublePrecision or SinglePrecision.
template <typename Format>
class KernelEngine final : public Engine {
public:
    KernelEngine(KernelDevice& device, const std::vector<Body>& bodies, const EngineOptions& options,
                 Format format)
        : Engine(bodies.size()),
          device_(device),
          format_(format),
          small_field_(cuts_loops() ? 0 : options.small_field),
          step_(static_cast<u32>(options.step)),
          bodies_(upload(bodies)),
          marks_(device.upload(options.marks)) {}

    void configure(const Physics& physics, const GridPlan& grid) override {
        const Setup setup = make_setup(grid, physics, count());
        if (cuts_loops() && (setup.attractors > 64 || count() - setup.first_source > 4096 ||
                             count() > 1U << 22 || setup.buckets > 1U << 24))
            refuse_long_loops();
        if (setup.stride != setup_.stride) {
            const std::size_t column = setup.stride * sizeof(u32);
            seats_ = device_.allocate(2 * column);
            places_ = device_.allocate(3 * column);
            scratch_ = device_.allocate(
                std::max(setup.stride * sizeof(typename Format::Body),
                         LIST_COLUMNS * column + TRAIL_COLUMNS * sizeof(u32) * setup.trail_capacity));
        }
        if (setup.buckets != setup_.buckets) {
            counts_ = device_.allocate_filled((setup.buckets + std::size_t{1}) * sizeof(u32));
            starts_ = device_.allocate(counts_->bytes());
        }
        levels_ = device_.upload(grid.levels);
        attractors_ = upload(physics.attractors);
        sources_ = device_.allocate((count() - setup.first_source) * sizeof(typename Format::Body));
        counters_ = device_.allocate_filled(COUNTER_WORDS(setup.max_rounds) * sizeof(u32));
        collisions_ = physics.collisions;
        setup_ = setup;
        knows_pulls_ = false;
    }

    void advance(u64 steps) override {
        const bool is_small = count() <= small_field_ && setup_.buckets <= 16 * small_field_;
        const bool coasts = collisions_ == Collisions::off;
        Pacer& pacer = has_sources() || !(coasts || is_small) ? queueing_pacer_
                                                              : (coasts ? coasting_pacer_ : small_pacer_);
        while (steps != 0) {
            const Stopwatch watch;
            const auto batch = static_cast<u32>(std::min(steps, pacer.size()));
            if (has_sources()) {
                for (u32 step = 0; step < batch; ++step) step_with_sources(step == 0, step + 1 == batch);
            } else if (coasts) {
                coast(batch);
            } else {
                if (is_small) {
                    launch_with_lobby(small_field_kernels_["step_in_one_group"], one_group(), setup_,
                                      attractors_, purpose(), batch, totals_);
                    step_ += batch;
                }
                for (u32 step = 0; step < batch && !is_small; ++step) begin_step(step != 0);
                end_step();
            }
            read_totals();
            pacer.record(batch, watch.seconds());
            steps -= batch;
        }
    }

    /// It waits for every round, since only one round's collisions are sure to fit the buffer.
    std::vector<Event> advance_and_log() override {
        std::vector<Event> log;
        if (collisions_ == Collisions::off) {
            advance(1);
            return log;
        }
        apply_pulls(1);
        sort(setup_, false);
        if (purpose() == SEARCH_PASSING) {
            log = find_events(setup_, SEARCH_PASSING, SEARCH_PASSING_AGAIN);
        } else {
            launch_on_field(contact_kernels_["find_contacts"], per_body(), setup_, SEARCH_WAKE);
        }
        const Setup logging = with_room_for(setup_, count());
        close_step(run_rounds_one_by_one(logging, [&] { take_events(counter(EVENT_COUNT), log); }));
        end_step();
        apply_pulls(1);
        read_totals();
        return log;
    }

    Totals totals() override { return known_totals_; }

    std::vector<Reading> read(Selection selection) override {
        const auto readings = device_.allocate(selection.count * sizeof(typename Format::Reading));
        launch_reading(basic_kernels_["read_bodies"], per_body(), selection, readings);
        std::vector<Reading> unpacked;
        for (const auto& reading : device_.download<typename Format::Reading>(*readings, selection.count))
            unpacked.push_back(format_.unpack(reading));
        return unpacked;
    }

    Sums paint(const Anchor& anchor, Buffer& target) override {
        const LaunchShape shape{std::min(per_body().groups, max_paint_groups), MAX_GROUP_SIZE};
        launch_reading(basic_kernels_["paint"], shape, format_.pack(anchor), target, group_sums_);
        Sums sums{};
        for (const auto& part : device_.download<typename Format::Sums>(*group_sums_, shape.groups))
            add_sums(&sums, format_.unpack(part));
        return sums;
    }

    [[nodiscard]] bool is_in_single_precision() const override {
        return std::is_same_v<Format, SinglePrecision>;
    }

private:
    static constexpr unsigned max_paint_groups = 256;
    static constexpr unsigned max_scan_groups = 1024;
    /// Keeps a launch well below a desktop's watchdog.
    static constexpr u32 max_pulls_in_launch = 1U << 30;
    static_assert(sizeof(Choice) == sizeof(Entry) && sizeof(Pull) <= sizeof(typename Format::Body));

    std::vector<Event> find_overlaps() override {
        sort(frozen(setup_), false);
        return find_events(frozen(setup_), SEARCH_OVERLAPS, SEARCH_OVERLAPS);
    }

    [[nodiscard]] LaunchShape per_body() const { return KernelDevice::shape_for(count()); }
    /// A processor runs a group's work-items one after another, so more than one only adds barriers.
    [[nodiscard]] LaunchShape one_group() const { return {1, device_.info().is_gpu ? MAX_GROUP_SIZE : 1U}; }
    [[nodiscard]] u32 purpose() const {
        return collisions_ == Collisions::detect ? SEARCH_PASSING : SEARCH_WAKE;
    }
    [[nodiscard]] bool has_sources() const { return setup_.first_source < count(); }

    /// Such a driver gets one round and one body for each work-item, and each search is checked.
    [[nodiscard]] bool cuts_loops() const { return device_.info().cuts_loops; }

    [[noreturn]] void refuse_long_loops() const {
        throw UnsupportedError(
            device_.info().id + " (" + device_.info().name +
            ") cannot run the long loops that this field needs; choose another device, such as cpu");
    }

    template <typename Record>
    std::unique_ptr<Buffer> upload(const std::vector<Record>& records) {
        std::vector<decltype(format_.pack(records[0]))> packed;
        packed.reserve(records.size());
        for (const Record& record : records) packed.push_back(format_.pack(record));
        return device_.upload(packed);
    }

    [[nodiscard]] auto packed(Setup setup) const {
        setup.step = step_;
        return format_.pack(setup);
    }

    template <typename... More>
    void launch_on_field(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        kernel.launch(shape, packed(setup), levels_, starts_, bodies_, ids_, places_, bounds_, tracks_,
                      entries_, scratch_, counters_, marks_, events_, more...);
        if (cuts_loops() && counter(CUT_FLAG) != 0) refuse_long_loops();
    }

    template <typename... More>
    void launch_with_lobby(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        launch_on_field(kernel, shape, setup, scratch_, waiting_ids_, entries_, seats_, counts_, more...);
    }

    template <typename... More>
    void launch_reading(Kernel& kernel, LaunchShape shape, const More&... more) {
        find_pulls();
        kernel.launch(shape, packed(setup_), bodies_, ids_, marks_, scratch_, attractors_, more...);
    }

    u32 counter(u32 which) {
        u32 value = 0;
        device_.read(*counters_, std::span(&value, 1), which);
        return value;
    }

    void read_totals() { device_.read(*totals_, std::span(&known_totals_, 1)); }

    Setup with_room_for(Setup setup, u32 events) {
        const std::size_t bytes = events * sizeof(typename Format::Event);
        if (events_->bytes() < bytes) events_ = device_.allocate(bytes);
        setup.event_capacity = events;
        return setup;
    }

    /// Empties the buffer, and adds its first `number` events to `log`.
    void take_events(u32 number, std::vector<Event>& log) {
        for (const auto& event : device_.download<typename Format::Event>(*events_, number))
            log.push_back(format_.unpack(event));
        // All counters are written, since after a write to a part Oclgrind takes the rest for undefined.
        std::vector<u32> counters = device_.download<u32>(*counters_, COUNTER_WORDS(setup_.max_rounds));
        counters[EVENT_COUNT] = 0;
        device_.write<u32>(*counters_, counters);
    }

    /// Searches for `first_purpose`, and if the events did not fit, once more for `second_purpose`.
    std::vector<Event> find_events(const Setup& setup, u32 first_purpose, u32 second_purpose) {
        std::vector<Event> found;
        launch_on_field(contact_kernels_["find_contacts"], per_body(), with_room_for(setup, count()),
                        first_purpose);
        const u32 number = counter(EVENT_COUNT);
        if (number > count()) {
            take_events(0, found);
            launch_on_field(contact_kernels_["find_contacts"], per_body(), with_room_for(setup, number),
                            second_purpose);
        }
        take_events(number, found);

        return found;
    }

    void find_pulls() {
        if (!has_sources() || knows_pulls_) return;
        basic_kernels_["gather_sources"].launch(per_body(), packed(setup_), bodies_, ids_, sources_);
        const u32 slice = max_pulls_in_launch / (count() - setup_.first_source);
        for (u32 first = 0; first < count(); first += slice) {
            const u32 length = std::min(slice, count() - first);
            basic_kernels_["sum_pulls"].launch(KernelDevice::shape_for(length), packed(setup_), attractors_,
                                               sources_, bodies_, first, first + length, scratch_);
        }
        knows_pulls_ = true;
    }

    void apply_pulls(u32 halves) {
        find_pulls();
        if (has_sources())
            basic_kernels_["apply_pulls"].launch(per_body(), packed(setup_), scratch_, halves, bodies_);
    }

    void step_with_sources(bool is_first, bool is_last) {
        if (is_first) apply_pulls(1);
        if (collisions_ == Collisions::off) {
            coast(1);
        } else {
            begin_step(false);
            end_step();
        }
        apply_pulls(is_last ? 1 : 2);
    }

    void coast(u32 steps) {
        basic_kernels_["coast"].launch(per_body(), packed(setup_), attractors_, steps, bodies_);
        step_ += steps;
        knows_pulls_ = false;
    }

    void sort(const Setup& setup, bool ends_step) {
        knows_pulls_ = false;
        launch_with_lobby(basic_kernels_["locate"], per_body(), setup, attractors_,
                          static_cast<u32>(ends_step));
        const u32 length = setup.buckets + 1;
        const LaunchShape scan{std::min((length + 2047) / 2048, max_scan_groups), MAX_GROUP_SIZE};
        const u32 share = (length + scan.groups - 1) / scan.groups;
        basic_kernels_["sum_counts"].launch(scan, length, share, counts_, sums_);
        basic_kernels_["scan_counts"].launch(scan, length, share, sums_, counts_, starts_);
        launch_with_lobby(basic_kernels_["scatter"], per_body(), setup);
    }

    /// On the whole device. Few bodies are awake.
    void run_round(const Setup& setup, u32 round) {
        const LaunchShape wide = KernelDevice::shape_for(cuts_loops() ? count() : count() / 8);
        if (round != 0 && !cuts_loops())
            launch_on_field(contact_kernels_["lay_trails"], one_group(), setup, round);
        for (u32 poked = 0; poked < (round == 0 ? 1 : 2); ++poked)
            launch_on_field(contact_kernels_["choose_round"], wide, setup, round, poked);
        launch_on_field(contact_kernels_["settle_round"], wide, setup, round);
    }

    /// Returns their number.
    template <typename AfterRound>
    u32 run_rounds_one_by_one(const Setup& setup, AfterRound after_round) {
        u32 round = 0;
        for (; round <= setup_.max_rounds && counter(AWAKE_COUNT(round)) != 0; ++round) {
            run_round(setup, round);
            after_round();
        }
        return round;
    }

    void close_step(u32 round) {
        launch_on_field(contact_kernels_["close_step"], one_group(), setup_, round, totals_);
        ++step_;
    }

    /// All of a step but its drift, which the next step's first kernel does, or else `end_step`.
    void begin_step(bool ends_step) {
        sort(setup_, ends_step);
        launch_on_field(contact_kernels_["find_contacts"], per_body(), setup_, purpose());
        if (cuts_loops()) {
            close_step(run_rounds_one_by_one(setup_, [] {}));
            return;
        }
        // As many rounds get the whole device as were busy lately. That figure may be a batch old, and a
        // large field must not wake up in one group.
        const u32 busy_rounds = std::max(known_totals_.busy_rounds, count() > 20'000 ? 2U : 0U);
        u32 round = 0;
        for (; round < std::min(busy_rounds, setup_.max_rounds); ++round) run_round(setup_, round);
        close_step(round);
    }

    void end_step() {
        basic_kernels_["end_last_step"].launch(per_body(), packed(setup_), attractors_, bodies_);
    }

    KernelDevice& device_;
    Format format_;
    std::size_t small_field_;
    u32 step_;
    Setup setup_{};
    Collisions collisions_ = Collisions::off;
    bool knows_pulls_ = false;
    Totals known_totals_{0, 0, 0, 2};
    Pacer coasting_pacer_{0.03, 1, cuts_loops() ? 64U : 1U << 20};  // steps in a launch
    Pacer small_pacer_{0.03, 1, 4096};                              // likewise
    Pacer queueing_pacer_{0.1, 1, 256};                             // steps queued before the host waits

    LazyProgram basic_kernels_{device_, std::string(Format::kernels) + "#BASICS"};
    LazyProgram contact_kernels_{device_, std::string(Format::kernels) + "#CONTACTS"};
    LazyProgram small_field_kernels_{device_, std::string(Format::kernels) + "#SMALL_FIELD"};

    std::unique_ptr<Buffer> bodies_;
    std::unique_ptr<Buffer> marks_;
    std::unique_ptr<Buffer> ids_ = device_.upload(first_ids());
    std::unique_ptr<Buffer> waiting_ids_ = device_.allocate(ids_->bytes());
    /// The waiting bodies during the sort, the lists and trails during the rounds, and the pulls between
    /// steps.
    std::unique_ptr<Buffer> scratch_;
    /// The choices, after the sort.
    std::unique_ptr<Buffer> entries_ = device_.allocate(count() * sizeof(Entry));
    std::unique_ptr<Buffer> bounds_ = device_.allocate(count() * sizeof(float));
    std::unique_ptr<Buffer> tracks_ = device_.allocate(count() * sizeof(typename Format::Track));
    std::unique_ptr<Buffer> events_ = device_.allocate(sizeof(Event));
    std::unique_ptr<Buffer> sums_ = device_.allocate(max_scan_groups * sizeof(u32));
    std::unique_ptr<Buffer> group_sums_ = device_.allocate(max_paint_groups * sizeof(Sums));
    std::unique_ptr<Buffer> totals_ = device_.allocate_filled(sizeof(Totals));
    std::unique_ptr<Buffer> seats_, places_, counts_, starts_, levels_, attractors_, sources_, counters_;
};

}  // namespace

std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const std::vector<Body>& bodies,
                                           const EngineOptions& options) {
    if (options.precision == Precision::singles ||
        (options.precision == Precision::automatic && device.avoids_doubles())) {
        const SinglePrecision format(options.units ? *options.units : units_for(bodies, {}));
        return std::make_unique<KernelEngine<SinglePrecision>>(device, bodies, options, format);
    }
    device.require_doubles("'precision: double'");
    return std::make_unique<KernelEngine<DoublePrecision>>(device, bodies, options, DoublePrecision{});
}

}  // namespace triptych::asteroids
