// The engine for OpenCL and CUDA devices. It queues the kernels of kernels.cl, and waits only after a batch
// of steps.
#include <utility>

#include "compute/asteroids/engine/collision/search.h"
#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/gpu/gravity/kernel_gravity.hpp"
#include "compute/asteroids/engine/gpu/kernel_orbits.hpp"
#include "compute/asteroids/engine/gpu/kernel_soft.hpp"
#include "compute/asteroids/engine/leapfrog.hpp"
#include "compute/asteroids/engine/readings.h"
#include "compute/asteroids/engine/setup.hpp"
#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"

namespace triptych::asteroids {
namespace {

/// `Format` is DoublePrecision or SinglePrecision.
template <typename Format>
class KernelEngine final : public Engine, private StepStages {
public:
    KernelEngine(KernelDevice& device, const std::vector<Body>& bodies, const EngineOptions& options,
                 Format format)
        : Engine(bodies.size(), options),
          device_(device),
          format_(format),
          one_group_limit_(cuts_loops() ? 0 : options.one_group_limit),
          step_(static_cast<u32>(options.step)),
          buffers_(device, capacity(), options.columns) {
        write_bodies(bodies, 0);
        if (!options.extras.rotors.empty()) start_rotors(options.extras.rotors);
        setup_.shear_shift = options.extras.shear_shift;
        if (!options.extras.stresses.empty()) set_stresses(options.extras.stresses);
    }

    void configure(const Physics& physics, const GridPlan& grid) override {
        if (physics.orbits && is_in_single_precision())
            throw std::logic_error("the Kepler method needs double precision");
        if (physics.has_spin() && !has_spin_) start_rotors({});
        Setup setup = make_setup(grid, physics, count(), capacity(), has_spin_);
        setup.shear_shift = setup_.shear_shift;
        if (is_sheared(&setup) && !has_stresses_) set_stresses({});
        require_short_loops(setup, physics.gravity);
        buffers_.lay_out(device_, setup, setup_);
        gravity_.configure(setup);
        buffers_.levels = device_.upload(grid.levels);
        buffers_.attractors = device_.upload(pack_all(std::span(physics.attractors)));
        follow_physics(physics_, physics, *this, soft_);
        physics_ = physics;
        setup_ = setup;
        setup_.step = step_;
        solved_sources_.reset();
    }

    void advance(u64 steps) override {
        if (physics_.orbits || physics_.soft) return run_and_wait(steps);
        // The host solves for gravity and moves the images of a shearing box, between the steps.
        const bool needs_host = has_sources(&setup_) || is_sheared(&setup_);
        const bool coasts = !needs_host && physics_.collisions == Collisions::off;
        const bool fits_one_group =
            !needs_host && !coasts && count() <= one_group_limit_ && setup_.buckets <= 16 * one_group_limit_;
        Pacer& pacer = coasts ? coasting_pacer_ : (fits_one_group ? one_group_pacer_ : queueing_pacer_);
        while (steps != 0) {
            const Stopwatch watch;
            const auto batch = static_cast<u32>(std::min(steps, pacer.size()));
            if (fits_one_group) {
                step_in_one_group(batch);
                finish_batch();
            } else {
                run_and_wait(batch);
            }
            pacer.record(batch, watch.seconds());
            steps -= batch;
        }
    }

    std::vector<Event> advance_and_log() override {
        log_.emplace();
        run_and_wait(1);
        return *std::exchange(log_, std::nullopt);
    }

    Totals totals() override {
        Totals totals = known_totals_;
        totals.collisions += soft_collisions_;
        return totals;
    }

    void reverse() override {
        basic_kernels_["reverse"].launch(per_body(), count(), static_cast<u32>(has_spin_), buffers_.bodies,
                                         buffers_.rotors);
        setup_.omega = 0 - setup_.omega;
    }

    [[nodiscard]] double shear_shift() const override { return setup_.shear_shift; }

    std::vector<double> stresses() override {
        std::vector<double> all;
        if (!is_sheared(&setup_)) return all;
        for (const double word :
             device_.download<typename Format::Real>(*buffers_.stresses, std::size_t{STRESS_WORDS} * count()))
            all.push_back(word * format_.energy());
        return all;
    }

    void set_stresses(std::span<const double> stresses) override {
        std::vector<typename Format::Real> words(std::size_t{STRESS_WORDS} * capacity());
        for (std::size_t i = 0; i < stresses.size(); ++i)
            words[i] = static_cast<typename Format::Real>(stresses[i] / format_.energy());
        buffers_.stresses = device_.upload(words);
        has_stresses_ = true;
    }

    [[nodiscard]] bool has_spin() const override { return has_spin_; }

    std::vector<Reading> read(Selection selection) override {
        solve_gravity_of(NOBODY);
        const auto readings = device_.allocate(selection.count * sizeof(typename Format::Reading));
        buffers_.launch_reading(basic_kernels_["read_bodies"], per_body(),
                                packed(with_attractors(setup_, physics_)), selection, readings);
        std::vector<Reading> unpacked;
        for (const auto& reading : device_.download<typename Format::Reading>(*readings, selection.count))
            unpacked.push_back(format_.unpack(reading));
        return unpacked;
    }

    SomeBodies read_some(std::vector<u32> ids) override {
        SomeBodies some{std::move(ids)};
        const std::size_t number = some.ids.size();
        const auto wanted = device_.upload(some.ids);
        const auto bodies = device_.allocate(number * sizeof(typename Format::Body));
        const auto rotors = device_.allocate(number * sizeof(typename Format::Rotor));
        basic_kernels_["read_some"].launch(per_body(), count(), buffers_.ids, buffers_.bodies,
                                           buffers_.rotors, static_cast<u32>(number), wanted, bodies, rotors);
        for (const auto& body : device_.download<typename Format::Body>(*bodies, number))
            some.bodies.push_back(format_.unpack(body));
        for (const auto& rotor : device_.download<typename Format::Rotor>(*rotors, number))
            some.rotors.push_back(format_.unpack(rotor));
        return some;
    }

    void overwrite(const SomeBodies& some) override {
        const auto wanted = device_.upload(some.ids);
        const auto bodies = device_.upload(pack_all(std::span(some.bodies)));
        const auto rotors = device_.upload(pack_all(std::span(some.rotors)));
        const auto launch = [&](const auto&... column) {
            basic_kernels_["overwrite_some"].launch(
                per_body(), count(), step_, buffers_.ids, buffers_.bodies, buffers_.rotors, column...,
                static_cast<u32>(some.ids.size()), wanted, bodies, rotors);
        };
        std::apply(launch, buffers_.columns);
        finish_batch();  // the three buffers must outlive the kernel
        solved_sources_.reset();
    }

    Sums paint(const Anchor& anchor, Buffer& target) override {
        solve_gravity_of(NOBODY);
        const LaunchShape shape{std::min(per_body().groups, max_paint_groups), MAX_GROUP_SIZE};
        buffers_.launch_reading(basic_kernels_["paint"], shape, packed(with_attractors(setup_, physics_)),
                                format_.pack(anchor), target, group_sums_);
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
    static constexpr u32 max_wide_rounds = 64;
    static constexpr unsigned max_scan_groups = 1024;

    void append(std::span<const Body> bodies) override {
        const Setup setup = with_count(setup_, physics_.gravity, count() + bodies.size());
        require_short_loops(setup, physics_.gravity);
        write_bodies(bodies, count());
        setup_ = setup;
        solved_sources_.reset();
    }

    std::vector<Event> find_overlaps() override {
        sort(frozen(setup_));
        return find_events(frozen(setup_), SEARCH_OVERLAPS, SEARCH_OVERLAPS);
    }

    // The stages of a step.

    void solve_gravity(double correction) override {
        solve_gravity_of(physics_.end_of_kicking_sources());
        if (setup_.has_pulls != 0)
            basic_kernels_["hold_gravity"].launch(per_body(), count(), format_.time(correction),
                                                  buffers_.scratch, buffers_.ids, buffers_.bodies,
                                                  buffers_.pulls);
    }

    void solve_gravity_of(u32 end_of_sources) {
        if (!has_sources(&setup_) || solved_sources_ == end_of_sources) return;
        run_pending_drift();
        gravity_.solve({setup_, physics_.gravity, end_of_sources}, packed(setup_), buffers_,
                       *buffers_.scratch);
        solved_sources_ = end_of_sources;
    }

    void kick(Kick length) override {
        run_pending_drift();
        basic_kernels_["kick"].launch(
            per_body(), packed(setup_), buffers_.scratch, static_cast<u32>(length == Kick::full_step),
            static_cast<u32>(length == Kick::held_half_step), buffers_.ids, buffers_.pulls, buffers_.bodies);
    }

    /// With `collisions: detect` this is also the narrow phase, and no body is left for the rounds.
    void broad_phase() override {
        sort(setup_);
        if (log_ && purpose() == SEARCH_PASSING) {
            log_ = find_events(setup_, SEARCH_PASSING, SEARCH_PASSING_AGAIN);
        } else {
            launch_on_step(contact_kernels_["find_contacts"], per_body(), setup_, purpose());
        }
    }

    void resolve_contacts() override {
        u32 round = 0;
        if (log_ || cuts_loops()) {
            // The host waits for every round, since only one round's collisions are sure to fit the buffer.
            const Setup setup = log_ ? with_room_for(setup_, count()) : setup_;
            for (; counter(ACTIVE_COUNT(round)) != 0; ++round) {
                run_round(setup, round);
                if (log_) take_events(counter(EVENT_COUNT), *log_);
            }
        } else {
            // As many rounds get the whole device as were busy lately. That figure may be a batch old, and a
            // burst of contacts among many bodies must not be left to one group.
            const u32 busy_rounds = std::max(known_totals_.busy_rounds, count() > 20'000 ? 2U : 0U);
            for (; round < std::min(busy_rounds, max_wide_rounds); ++round) run_round(setup_, round);
        }
        launch_on_step(contact_kernels_["close_step"], one_group(), setup_, round, totals_);
        ++step_;
    }

    /// Under the leapfrog it only notes the drift, so that the next step's sort can run it in its own pass
    /// over the bodies.
    void drift() override {
        is_drift_pending_ = true;
        if (physics_.orbits || is_sheared(&setup_)) run_pending_drift();
        slide(setup_.dt);
    }

    void coast(u64 steps) override {
        basic_kernels_["coast"].launch(per_body(), packed(setup_), buffers_.attractors,
                                       static_cast<u32>(steps), buffers_.bodies, buffers_.rotors);
        slide(setup_.dt);
        note_movement();
        count_steps(steps);
    }

    void sort_paths(double span, const Triple& frame) override {
        if (cuts_loops() && counter(LOOPS_CUT_FLAG) != 0) refuse_long_loops();
        sort(for_listing(setup_, span, frame));
    }

    void note_movement() override { solved_sources_.reset(); }
    void slide(double time) override { slide_images(setup_, time); }
    void count_steps(u64 steps) override { setup_.step = step_ += static_cast<u32>(steps); }

    // The parts of the stages.

    void run_and_wait(u64 steps) {
        if (physics_.orbits) {
            orbit_events_ = run_kepler_method(*this, orbits_, physics_, count(), steps);
        } else if (physics_.soft) {
            soft_collisions_ += soft_method_->run(physics_, count(), steps, log_ ? &*log_ : nullptr);
        } else {
            run_leapfrog(*this, setup_, physics_, steps, held_steps_);
        }
        finish_batch();
    }

    /// Runs the stages from the broad phase to the drift, for many steps, in one launch.
    void step_in_one_group(u32 steps) {
        launch_with_sort(one_group_kernels_["step_in_one_group"], one_group(), setup_, purpose(), steps,
                         totals_);
        step_ += steps;
        drift();
    }

    void run_pending_drift() {
        if (std::exchange(is_drift_pending_, false))
            basic_kernels_["end_steps"].launch(per_body(), packed(setup_), buffers_.attractors,
                                               buffers_.bodies, buffers_.rotors);
    }

    /// Waits for the device.
    void finish_batch() {
        run_pending_drift();
        device_.read(*totals_, std::span(&known_totals_, 1));
    }

    void sort(const Setup& setup) {
        solved_sources_.reset();
        launch_with_sort(basic_kernels_["locate"], per_body(), setup,
                         static_cast<u32>(std::exchange(is_drift_pending_, false)));
        const u32 length = setup.buckets + 1;
        const LaunchShape scan{std::min((length + 2047) / 2048, max_scan_groups), MAX_GROUP_SIZE};
        const u32 slice = (length + scan.groups - 1) / scan.groups;
        basic_kernels_["sum_counts"].launch(scan, length, slice, buffers_.counts, scan_sums_);
        basic_kernels_["scan_counts"].launch(scan, length, slice, scan_sums_, buffers_.counts,
                                             buffers_.starts);
        launch_with_sort(basic_kernels_["scatter"], per_body(), setup);
    }

    /// Runs one round on the whole device, with fewer work-items than bodies, since few are active.
    void run_round(const Setup& setup, u32 round) {
        const LaunchShape wide = KernelDevice::shape_for(cuts_loops() ? count() : count() / 8);
        if (round != 0 && !cuts_loops())
            launch_on_step(contact_kernels_["build_segment_grid"], one_group(), setup, round);
        for (u32 rechecks = 0; rechecks < (round == 0 ? 1 : 2);
             ++rechecks)  // the active list, then the rechecks
            launch_on_step(contact_kernels_["choose_round"], wide, setup, round, rechecks);
        launch_on_step(contact_kernels_["resolve_round"], wide, setup, round);
    }

    [[nodiscard]] u32 purpose() const {
        return physics_.collisions == Collisions::detect ? SEARCH_PASSING : SEARCH_ACTIVATE;
    }

    // Events.

    Setup with_room_for(Setup setup, u32 events) {
        const std::size_t bytes = events * sizeof(typename Format::Event);
        if (buffers_.events->bytes() < bytes) buffers_.events = device_.allocate(bytes);
        setup.event_capacity = events;
        return setup;
    }

    /// Empties the buffer of events, and adds its first `number` to `log`.
    void take_events(u32 number, std::vector<Event>& log) {
        for (const auto& event : device_.download<typename Format::Event>(*buffers_.events, number))
            log.push_back(format_.unpack(event));
        // All counters are written, since after a write to a part Oclgrind takes the rest for undefined.
        std::vector<u32> counters = device_.download<u32>(*buffers_.counters, COUNTER_WORDS);
        counters[EVENT_COUNT] = 0;
        device_.write<u32>(*buffers_.counters, counters);
    }

    /// Searches for `first_purpose`, and if the events did not fit, once more for `second_purpose`.
    std::vector<Event> find_events(const Setup& setup, u32 first_purpose, u32 second_purpose) {
        std::vector<Event> found;
        launch_on_step(contact_kernels_["find_contacts"], per_body(), with_room_for(setup, count()),
                       first_purpose);
        const u32 number = counter(EVENT_COUNT);
        if (number > count()) {
            take_events(0, found);
            launch_on_step(contact_kernels_["find_contacts"], per_body(), with_room_for(setup, number),
                           second_purpose);
        }
        take_events(number, found);
        return found;
    }

    // Launches and copies.

    [[nodiscard]] LaunchShape per_body() const { return KernelDevice::shape_for(count()); }
    /// A processor runs a group's work-items one after another, so more than one only adds barriers.
    [[nodiscard]] LaunchShape one_group() const { return {1, device_.info().is_gpu ? MAX_GROUP_SIZE : 1U}; }

    /// Whether the driver ends long loops early. It then gets one round in a launch and one body for each
    /// work-item, and each search is checked.
    [[nodiscard]] bool cuts_loops() const { return device_.info().cuts_loops; }

    [[noreturn]] void refuse_long_loops() const {
        throw UnsupportedError(
            device_.info().id + " (" + device_.info().name +
            ") cannot run the long loops that this field needs; choose another device, such as cpu");
    }

    void require_short_loops(const Setup& setup, const Gravity& gravity) const {
        if (cuts_loops() && (setup.attractors > 64 || KernelGravity<Format>::has_long_loops(setup, gravity) ||
                             setup.bodies > 1U << 22 || setup.buckets > 1U << 24))
            refuse_long_loops();
    }

    template <typename Record>
    [[nodiscard]] auto pack_all(std::span<const Record> records) const {
        std::vector<decltype(format_.pack(records[0]))> all;
        all.reserve(records.size());
        for (const Record& record : records) all.push_back(format_.pack(record));
        return all;
    }

    /// Starts the table of Rotors with those of the first ids.
    void start_rotors(std::span<const Rotor> rotors) {
        auto all = pack_all(rotors);
        all.resize(capacity());
        buffers_.rotors = device_.upload(all);
        has_spin_ = true;
    }

    void write_bodies(std::span<const Body> bodies, u32 first_index) {
        device_.write<typename Format::Body>(*buffers_.bodies, pack_all(bodies), first_index);
    }

    [[nodiscard]] auto packed(Setup setup) const {
        setup.step = step_;
        return format_.pack(setup);
    }

    template <typename... More>
    void launch_on_step(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        buffers_.launch_on_step(kernel, shape, packed(setup), more...);
        if (cuts_loops() && counter(LOOPS_CUT_FLAG) != 0) refuse_long_loops();
    }

    /// Launches a kernel that takes STEP_PARAMETERS, SORT_PARAMETERS and then `more`.
    template <typename... More>
    void launch_with_sort(Kernel& kernel, LaunchShape shape, const Setup& setup, const More&... more) {
        launch_on_step(kernel, shape, setup, buffers_.scratch, buffers_.unsorted_ids, buffers_.spheres,
                       buffers_.destinations, buffers_.counts, more...);
    }

    u32 counter(u32 which) {
        u32 value = 0;
        device_.read(*buffers_.counters, std::span(&value, 1), which);
        return value;
    }

    KernelDevice& device_;
    Format format_;
    std::size_t one_group_limit_;
    u32 step_;
    u32 held_steps_ = 0;
    Physics physics_;
    Setup setup_{};
    std::optional<u32> solved_sources_;  // the end of the sources whose accelerations are known
    bool is_drift_pending_ = false;
    bool has_spin_ = false;
    bool has_stresses_ = false;
    u64 soft_collisions_ = 0;
    std::optional<std::vector<Event>> log_;  // while a step is being logged
    Totals known_totals_{0, 0, 0, 2};
    Pacer coasting_pacer_{0.03, 1, cuts_loops() ? 64U : 1U << 20};  // steps in a launch
    Pacer one_group_pacer_{0.03, 1, 4096};                          // steps in a launch
    Pacer queueing_pacer_{0.1, 1, 256};                             // steps queued before the host waits

    LazyProgram basic_kernels_{device_, std::string(Format::kernels) + "#BASICS"};
    LazyProgram contact_kernels_{device_, std::string(Format::kernels) + "#CONTACTS"};
    LazyProgram one_group_kernels_{device_, std::string(Format::kernels) + "#ONE_GROUP"};
    KernelGravity<Format> gravity_{device_, basic_kernels_};

    KernelBuffers<Format> buffers_;
    KernelOrbits orbits_{device_, *buffers_.bodies, *buffers_.ids, buffers_.pulls, setup_, physics_};
    KernelSoft<Format> soft_{device_, format_, buffers_, setup_};
    std::unique_ptr<Buffer> scan_sums_ = device_.allocate(max_scan_groups * sizeof(u32));
    std::unique_ptr<Buffer> group_sums_ = device_.allocate(max_paint_groups * sizeof(Sums));
    std::unique_ptr<Buffer> totals_ = device_.allocate_filled(sizeof(Totals));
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
