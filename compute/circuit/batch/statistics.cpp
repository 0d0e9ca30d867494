#include "compute/circuit/batch/statistics.hpp"

#include <cmath>

namespace triptych::circuit {

Proportion::Proportion(u64 hits, u64 trials)
    : value(static_cast<double>(hits) / static_cast<double>(trials)) {
    constexpr double z = 1.959963984540054;
    const double weight = z * z / static_cast<double>(trials);
    const double middle = (value + weight / 2) / (1 + weight);
    const double half_width = std::sqrt(weight * value * (1 - value) + weight * weight / 4) / (1 + weight);
    low = hits == 0 ? 0 : middle - half_width;
    high = hits == trials ? 1 : middle + half_width;
}

Names::Names(const Circuit& circuit) {
    std::map<std::string, u32> known;
    const auto index_of = [&](const std::string& name) {
        const auto [entry, is_new] = known.emplace(name, all.size());
        if (is_new) all.push_back(name);
        return entry->second;
    };
    for (const Event& event : circuit.events) of_firing.push_back(index_of(event.name));
    events = all.size();
    known.clear();
    for (const Rule& rule : circuit.rule_set.rules)
        of_firing.push_back(rule.is_recorded ? index_of("rule_" + std::to_string(rule.id)) : UINT32_MAX);
}

double FirstPassageTimes::mean() const {
    return restricted_mean(fired, 0);
}

double FirstPassageTimes::restricted_mean(u64 trials, u64 steps) const {
    double sum = static_cast<double>(trials - fired) * static_cast<double>(steps);
    for (const auto& [step, count] : trials_by_step)
        sum += static_cast<double>(step) * static_cast<double>(count);
    return sum / static_cast<double>(trials);
}

double FirstPassageTimes::quantile(double fraction) const {
    const auto nth = [&](double rank) {
        auto entry = trials_by_step.begin();
        for (u64 passed = entry->second; static_cast<double>(passed) <= rank; passed += entry->second)
            ++entry;
        return static_cast<double>(entry->first);
    };
    const double rank = fraction * static_cast<double>(fired - 1);
    return std::lerp(nth(std::floor(rank)), nth(std::ceil(rank)), rank - std::floor(rank));
}

void add_trial(std::vector<FirstPassageTimes>& passages, const Circuit& circuit, const Names& names,
               u32 trial, u32 trials, std::span<const Firing> firings) {
    if (firings.empty()) return;
    std::vector<bool> has_fired(passages.size());
    bool has_stopped = false;
    for (const Firing& firing : firings) {
        if (firing.event >= circuit.events.size()) continue;
        has_stopped |= circuit.events[firing.event].stops;
        const u32 name = names.of_firing[firing.event];
        ++passages[name].firings;
        if (has_fired[name]) continue;
        has_fired[name] = true;
        ++passages[name].fired;
        ++passages[name].trials_by_step[firing.step];
        ++passages[name].fired_by_range[u64{trial} * FirstPassageTimes::ranges / trials];
    }
    for (std::size_t name = 0; has_stopped && name < passages.size(); ++name)
        passages[name].stopped += static_cast<u64>(!has_fired[name]);
}

}  // namespace triptych::circuit
