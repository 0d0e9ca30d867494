// The world's part of `triptych bench` and `triptych selftest`.

#include <fmt/core.h>

#include <utility>

#include "app/scene/scene_file.hpp"
#include "app/worlds/circuit/settings.hpp"
#include "app/worlds/circuit/world.hpp"
#include "compute/circuit/engine.hpp"

namespace triptych::circuit {
namespace {

/// A C-Join with a token on each input, and a crossing on the way to each output.
constexpr std::string_view join_gate = "....2.../...111../.1..1.1./2111.111/.1..1.1./...111../....1...";

Circuit circuit_from(std::string_view picture) {
    return circuit_of(parse_scene(
        {fmt::format("{{format: 1, kind: circuit, space: {{picture: {}}}}}", picture), Place("built-in")}));
}

/// 735 x 911 cells of crossing wires, with a token on every 50th wire cell.
Circuit weave() {
    Circuit circuit = circuit_from("1");
    CellSpace& space = circuit.space;
    space = {{}, 735, 911, std::vector<i8>(std::size_t{735} * 911)};
    for (u32 cell = 0; cell < space.cells.size(); ++cell) {
        const bool across = cell / space.width % 12 == 5;
        const bool down = cell % space.width % 12 == 5;
        if (across || down) space.cells[cell] = across != down && mix_64(cell) % 50 == 0 ? token : wire;
    }
    return circuit;
}

std::function<double()> stepping(Device& device, Circuit circuit, u32 trials, u64 steps) {
    struct State {
        Netlist net;
        std::unique_ptr<Engine> engine{};
        u64 step = 0;
    };
    const auto state = std::make_shared<State>(Netlist(std::move(circuit)));
    state->engine = make_engine(device, state->net, {1, 0, trials});
    return [state, trials, steps] {
        state->engine->advance({0.5, 0}, std::exchange(state->step, state->step + steps), steps, nullptr);
        return static_cast<double>(trials * steps);
    };
}

}  // namespace

std::vector<Benchmark> benchmarks() {
    return {
        {"circuit-large", "trial-steps", [](Device& device) { return stepping(device, weave(), 8, 200); }},
        {"circuit-large-512", "trial-steps",
         [](Device& device) { return stepping(device, weave(), 512, 10); }},
        {"circuit-tiny", "trial-steps",
         [](Device& device) { return stepping(device, circuit_from(join_gate), 100'000, 25); }}};
}

void check_answers(Device& device) {
    // The digest of what the plain implementation in the tests gives for these trials.
    constexpr u64 known_digest = 0;
    Circuit circuit = circuit_from(join_gate);
    circuit.events = {{"out", {7, 3}, token, {7, 3}, wire}, {"in", {0, 3}, wire, {0, 3}, token, 0.1}};
    const Netlist net(std::move(circuit));
    const std::unique_ptr<Engine> engine = make_engine(device, net, {7, 20, 70});
    engine->advance({0.7, 0}, 0, 200, nullptr);

    const std::vector<i8> slots = engine->save();
    std::vector<i8> cells(net.slot_of.size());
    u64 digest = 0;
    for (std::size_t at = 0; at < slots.size(); at += net.initial.size()) {
        net.expand(std::span(slots).subspan(at), cells);
        for (const i8 state : cells) digest = mix_64(digest + static_cast<u8>(state));
    }
    if (digest != known_digest)
        throw std::runtime_error(
            fmt::format("the final states have the digest {:#x}, not {:#x}", digest, known_digest));
}

}  // namespace triptych::circuit
