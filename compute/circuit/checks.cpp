#include <fmt/core.h>

#include <utility>

#include "compute/circuit/checks.hpp"
#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/known_answer.hpp"
#include "compute/circuit/sim/schema.hpp"
#include "compute/circuit/sim/settings.hpp"
#include "compute/scene/scene_file.hpp"

namespace triptych::circuit {
namespace {

/// A C-Join with a token on each of its two inputs.
constexpr std::string_view join_gate =
    "......2...../......1...../......1...../.....111..../....121...../211111.11111/"
    "....1.1...../......1...../......1...../......1.....";

Circuit circuit_from(std::string_view picture) {
    return circuit_of(
        parse_scene({fmt::format("{{format: 1, kind: circuit, space: {{picture: {}}}}}", picture),
                     SourceLocation("built-in")},
                    std::array{&schema()}));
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

std::function<double()> stepping_benchmark(Device& device, Circuit circuit, u32 trials, u64 steps) {
    struct State {
        CompiledCircuit compiled;
        std::unique_ptr<Engine> engine{};
        u64 step = 0;
    };
    const auto state = std::make_shared<State>(CompiledCircuit(std::move(circuit)));
    state->engine = make_engine(device, state->compiled, {1, 0, trials});
    return [state, trials, steps] {
        state->engine->advance({0.5, 0}, std::exchange(state->step, state->step + steps), steps, nullptr);
        return static_cast<double>(trials * steps);
    };
}

}  // namespace

std::vector<Benchmark> benchmarks() {
    return {{"circuit-large", "trial-steps",
             [](Device& device) { return stepping_benchmark(device, weave(), 8, 200); }},
            {"circuit-large-512", "trial-steps",
             [](Device& device) { return stepping_benchmark(device, weave(), 512, 10); }},
            {"circuit-tiny", "trial-steps", [](Device& device) {
                 return stepping_benchmark(device, circuit_from(join_gate), 100'000, 25);
             }}};
}

KnownAnswer known_answer() {
    KnownAnswer known{circuit_from(join_gate), {7, 20, 70}, {0.7, 0}, 200, 0xDC1C2E274715A009};
    known.circuit.events = {{"out", {10, 5}, token, {10, 5}, wire}, {"in", {0, 5}, wire, {0, 5}, token, 0.1}};
    return known;
}

u64 add_to_digest(u64 digest, std::span<const i8> cells) {
    for (const i8 state : cells) digest = mix_64(digest + static_cast<u8>(state));
    return digest;
}

void check_answers(Device& device) {
    const KnownAnswer known = known_answer();
    const CompiledCircuit compiled(known.circuit);
    const std::unique_ptr<Engine> engine = make_engine(device, compiled, known.trials);
    engine->advance(known.dynamics, 0, known.steps, nullptr);
    const std::vector<i8> slots = engine->save();
    std::vector<i8> cells(compiled.slot_of.size());
    u64 digest = 0;
    for (std::size_t at = 0; at < slots.size(); at += compiled.initial.size()) {
        compiled.expand(std::span(slots).subspan(at), cells);
        digest = add_to_digest(digest, cells);
    }
    if (digest != known.digest)
        throw std::runtime_error(
            fmt::format("the final states have the digest {:#x}, not {:#x}", digest, known.digest));
}

}  // namespace triptych::circuit
