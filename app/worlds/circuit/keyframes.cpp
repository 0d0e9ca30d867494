#include "app/worlds/circuit/keyframes.hpp"

#include <cmath>

namespace triptych::circuit {
namespace {

constexpr std::size_t most_keyframes = 1000;

/// The tables that grow with the circuit.
std::size_t bytes_of(const Netlist& net) {
    return net.slot_of.size() * (sizeof(u32) + 1) + net.sites.size() * (sizeof(Site) + sizeof(u32)) +
           net.initial.size() * 12 + (net.watchers.items.size() + net.accepts.size()) * sizeof(u32) +
           net.twins.size() * sizeof(Twin) + net.writes.size() * sizeof(Rule) +
           net.triggers.size() * (sizeof(Event) + sizeof(Trigger));
}

}  // namespace

Keyframes::Keyframes(Keyframe first, std::size_t most_bytes) : most_bytes_(most_bytes) {
    frames_.push_back(std::move(first));
}

void Keyframes::add(Keyframe keyframe) {
    const auto order = [](const Keyframe& frame) { return std::pair(frame.step, frame.edits); };
    const auto now = static_cast<double>(keyframe.step);
    const auto place = std::ranges::lower_bound(frames_, order(keyframe), {}, order);
    if (place != frames_.end() && order(*place) == order(keyframe)) return;
    frames_.insert(place, std::move(keyframe));

    while (frames_.size() > most_keyframes || bytes() > most_bytes_) {
        // The one goes that leaves the least gap, for its distance from the present.
        std::size_t chosen = 0;
        double least = INFINITY;
        for (std::size_t i = 1; i < frames_.size(); ++i) {
            const auto step = static_cast<double>(frames_[i].step);
            const double end = i + 1 < frames_.size() ? static_cast<double>(frames_[i + 1].step) : 2 * step;
            const double loss = (end - static_cast<double>(frames_[i - 1].step)) / (1 + std::abs(step - now));
            if (!frames_[i].is_pinned && loss < least) std::tie(chosen, least) = std::pair(i, loss);
        }
        if (chosen == 0) return;
        frames_.erase(frames_.begin() + static_cast<std::ptrdiff_t>(chosen));
    }
}

void Keyframes::keep_up_to(u64 step, std::size_t edits) {
    std::erase_if(frames_, [&](const Keyframe& frame) { return frame.step > step || frame.edits > edits; });
}

const Keyframe& Keyframes::before(u64 step) const {
    return *std::prev(std::ranges::upper_bound(frames_, step, {}, &Keyframe::step));
}

std::size_t Keyframes::bytes() const {
    std::size_t sum = 0;
    for (std::size_t i = 1; i < frames_.size(); ++i) {
        sum += frames_[i].slots.size() + frames_[i].totals.rules.size() * sizeof(u64);
        if (frames_[i].net != frames_[i - 1].net) sum += bytes_of(*frames_[i].net);
    }
    return sum;
}

}  // namespace triptych::circuit
