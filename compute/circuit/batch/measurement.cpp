#include "compute/circuit/batch/measurement.hpp"

#include <fmt/core.h>

#include "compute/circuit/batch/history.hpp"
#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/editing/circuit_file.hpp"
#include "compute/circuit/sim/settings.hpp"
#include "compute/common/sha256.hpp"
#include "compute/device/catalog.hpp"
#include "compute/run/advance_slice.hpp"
#include "compute/run/demand.hpp"

namespace triptych::circuit {
namespace {

std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

}  // namespace

Measurement::Measurement(const Scene& scene, std::string device, unsigned threads)
    : scene_(scene.unmoved()), study_(scene_), all_(trials_of(scene_)), steps_(scene_.integer("steps")) {
    if (study_.circuit().events.empty())
        throw InputError(SourceLocation("the study"),
                         "it measures when events first fire, so add an event first");
    thread_ = std::jthread([this, threads, device = std::move(device)](const std::stop_token& stop) {
        try {
            measure(device, threads, stop);
        } catch (const std::exception& error) {
            const std::scoped_lock lock(mutex_);
            failure_ = error.what();
        }
        is_running_ = false;
    });
}

void Measurement::measure(const std::string& device_id, unsigned threads, const std::stop_token& stop) {
    const std::shared_ptr<Device> device =
        open_device(device_id, options_for(scene_, {static_cast<double>(steps_)}, {.threads = threads}));
    const auto circuit_at = [&](u32 point) {
        Circuit circuit = study_.circuit_at(point);
        for (Rule& rule : circuit.rule_set.rules) rule.is_recorded = false;
        return circuit;
    };
    CompiledCircuit net(circuit_at(0));
    const Names names(net.circuit);
    const u32 most = std::min(trials_per_turn(net, device->info()),
                              static_cast<u32>(1 + firings_at_once / net.triggers.size()));
    Result result{StudyPassages(study_.points(), std::vector<FirstPassageTimes>(names.events))};
    while (result.trials < all_.count) {
        // Small rounds give a first curve soon, and large ones fill the device.
        const u32 count = std::min({std::max(result.trials / 2, 8U), most, all_.count - result.trials});
        for (u32 point = 0; point < study_.points(); ++point) {
            if (study_.points() > 1) net.retune(circuit_at(point));
            run_trials(*device, net, point, {all_.seed, all_.first + result.trials, count},
                       result.passages[point], stop);
            if (stop.stop_requested()) return;
        }
        result.trials += count;
        auto shared = std::make_shared<const Result>(result);
        const std::scoped_lock lock(mutex_);
        result_ = std::move(shared);
    }
}

void Measurement::run_trials(Device& device, const CompiledCircuit& net, u32 point, Trials trials,
                             std::vector<FirstPassageTimes>& passages, const std::stop_token& stop) {
    const std::unique_ptr<Engine> engine = make_engine(device, net, trials);
    const std::size_t events = net.triggers.size();
    std::vector<u64> first_steps(trials.count * events, UINT64_MAX);
    std::vector<Firing> log;
    Pacer pacer(0.05, 16, u64{1} << 40);
    for (u64 step = 0; step < steps_ && !stop.stop_requested();) {
        const u64 taken =
            advance_slice(scene_, step, steps_, pacer,
                          [&](const Scene& present, u64 count) {
                              engine->advance(study_.dynamics_at(point, present), step, count, &log);
                          }) -
            step;
        for (const Firing& firing : log) {
            u64& first = first_steps[firing.trial * events + firing.event];
            first = std::min(first, firing.step);
        }
        log.clear();
        step += taken;
        share_done_ += static_cast<double>(taken) / static_cast<double>(steps_) * trials.count / all_.count /
                       study_.points();
    }

    const Names names(net.circuit);
    for (u32 trial = 0; trial < trials.count; ++trial, log.clear()) {
        for (u32 event = 0; event < events; ++event) {
            if (const u64 step = first_steps[trial * events + event]; step != UINT64_MAX)
                log.push_back({step, trial, event});
        }
        std::ranges::sort(log, {}, &Firing::step);
        add_trial(passages, net.circuit, names, static_cast<u32>(trials.first - all_.first) + trial,
                  all_.count, log);
        for (const Firing& firing : log)
            --passages[names.of_firing[firing.event]].firings;  // the totals have them too
    }
    for (std::size_t event = 0; const u64 total : engine->event_totals(events))
        passages[names.of_firing[event++]].firings += total;
}

std::shared_ptr<const Measurement::Result> Measurement::result() const {
    const std::scoped_lock lock(mutex_);
    return result_;
}

std::string Measurement::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

Findings Measurement::findings(const Result& result) const {
    return {study_, result.passages, {all_.seed, all_.first, result.trials}, steps_};
}

void Measurement::export_to(const std::filesystem::path& folder) const {
    const std::shared_ptr<const Result> done = result();
    if (!done) throw InputError(SourceLocation(folder), "no trial has finished yet");
    if (done->trials != all_.count && !study_.ramps().empty())
        throw InputError(SourceLocation(folder),
                         "a sweep over the trials can be exported only once all of them are done");
    if (!std::filesystem::create_directory(folder))
        throw InputError(SourceLocation(folder), "the folder exists; name a new one");
    const FilePaths paths = [&](const std::string& name) { return folder / name; };
    write_tables(findings(*done), paths);
    write_plots(findings(*done), scene_.title(), paths);
    Scene measured = scene_;
    measured.set("trials", yaml::scalar(std::to_string(done->trials)));
    write_file(paths("scene.yaml"), circuit_text(measured, study_.circuit_at(0)));
}

std::string Measurement::command_line(const std::filesystem::path& folder) const {
    const std::string text = circuit_text(scene_, study_.circuit_at(0));
    const std::string name = "study-" + Sha256().add(text).text().substr(0, 8);
    std::filesystem::create_directories(folder);
    write_file(folder / (name + ".yaml"), text);
    return fmt::format("triptych run {} --steps {} --set trials={} --out {}",
                       shell_word(folder / (name + ".yaml")), steps_, all_.count, name);
}

}  // namespace triptych::circuit
