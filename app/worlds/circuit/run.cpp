#include <fmt/format.h>

#include <algorithm>

#include "app/export/npy.hpp"
#include "app/export/progress.hpp"
#include "app/session/stride.hpp"
#include "app/worlds/circuit/settings.hpp"
#include "app/worlds/circuit/world.hpp"
#include "compute/circuit/engine.hpp"
#include "compute/common/csv.hpp"

namespace triptych::circuit {
namespace {

/// Trials run in turns of this many, which bounds the memory of their states and histories.
u32 trials_per_turn(const Netlist& net, const DeviceInfo& device) {
    const u64 fitting = std::min(device.memory_bytes / 8, u64{2} << 30) / bytes_per_trial(net);
    return static_cast<u32>(
        std::clamp<u64>(fitting > 512 ? fitting / 512 * 512 : fitting, 1, device.is_gpu ? 1 << 18 : 1 << 16));
}

/// Sorted by trial, then step, then the events' order in their file.
void write_firings(OutputFile& file, std::vector<Firing>& firings, u64 first_trial,
                   const std::vector<std::string>& names) {
    std::ranges::sort(firings, {}, [](const Firing& firing) {
        return std::tuple(firing.trial, firing.step, firing.event);
    });
    fmt::memory_buffer text;
    for (const Firing& firing : firings) {
        fmt::format_to(fmt::appender(text), "{},{},{}\n", first_trial + firing.trial, names[firing.event],
                       firing.step);
        if (text.size() < (1 << 16) && &firing != &firings.back()) continue;
        file.write(std::string_view(text.data(), text.size()));
        text.clear();
    }
}

void write_states(OutputFile& file, const Netlist& net, const std::vector<i8>& slots) {
    std::vector<i8> cells(net.slot_of.size());
    for (std::size_t at = 0; at < slots.size(); at += net.initial.size()) {
        net.expand(std::span(slots).subspan(at), cells);
        file.write(std::as_bytes(std::span(cells)));
    }
}

}  // namespace

void run(const Scene& scene, Device& device, RunOutput& output) {
    const Netlist net(circuit_of(scene));
    const CellSpace& space = net.circuit.space;
    const Trials all = trials_of(scene);
    const u64 steps = scene.whole("steps");
    std::vector<std::string> names;
    std::map<std::string, u64> totals;
    for (const Event& event : net.circuit.events) {
        names.push_back(csv_field(event.name));
        totals[event.name] = 0;
    }

    OutputFile events(output.file("events.csv"));
    events.write("trial,event,step\n");
    std::optional<OutputFile> states;
    if (output.wants_final_states)
        states.emplace(output.file("states.npy"))
            .write(npy_header("|i1", {all.count, space.height, space.width}));

    Progress progress("stepping");
    Pacer pacer(0.5, 4, u64{1} << 40);
    const u32 turn = trials_per_turn(net, device.info());
    for (u32 done = 0; done < all.count; done += turn) {
        const Trials trials{all.seed, all.first + done, std::min(turn, all.count - done)};
        const std::unique_ptr<Engine> engine = make_engine(device, net, trials);
        std::vector<Firing> firings;
        for (u64 step = 0; step < steps;) {
            step = stride(scene, step, steps, pacer, [&](const Scene& present, u64 count) {
                engine->advance(dynamics_of(present), step, count, &firings);
            });
            progress.report((done + static_cast<double>(trials.count) * static_cast<double>(step) /
                                        static_cast<double>(steps)) /
                            all.count);
        }
        write_firings(events, firings, trials.first, names);
        if (states) write_states(*states, net, engine->save());
        for (std::size_t event = 0; const u64 total : engine->event_totals(names.size()))
            totals[net.circuit.events[event++].name] += total;
    }
    events.commit();
    if (states) states->commit();

    output.summary.insert(output.summary.end(), {{"trials", u64{all.count}},
                                                 {"first_trial", all.first},
                                                 {"seed", all.seed},
                                                 {"stream_version", u64{STREAM_VERSION}},
                                                 {"origin", std::vector<i64>{space.origin.x, space.origin.y}},
                                                 {"width", u64{space.width}},
                                                 {"height", u64{space.height}},
                                                 {"rules", u64{net.writes.size()}},
                                                 {"events", totals}});
}

}  // namespace triptych::circuit
