#include "compute/circuit/engine.hpp"

#include <bit>

#include "compute/circuit/reach.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::circuit {
namespace {

/// How often two rules at their sites write the same cell. The sliced engine keeps a table of such pairs.
double rival_pairs(const Netlist& net) {
    std::vector<u32> writers(net.initial.size());
    double pairs = 0;
    for (std::size_t index = 0; index < net.sites.size(); ++index) {
        const Site& site = net.sites[index];
        for_each_bit(net.site_rules[index], [&](u32 bit) {
            const Writes& writes = net.writes[site.bank * BANK_SIZE + bit];
            for (const auto neighbour : std::span(writes.neighbours).first(writes.count)) {
                if (site.slots[neighbour] != OUTSIDE) pairs += writers[site.slots[neighbour]]++;
            }
        });
    }
    return pairs;
}

bool slicing_pays(const Netlist& net, const Trials& trials, unsigned workers) {
    if (net.varies_by_trial) return false;
    double candidates = 0;
    for (const u32 rules : net.site_rules) candidates += std::popcount(rules);
    if (candidates > 4e6) return false;  // the table of rival pairs would be too large

    // Nanoseconds a step, as measured; a circuit that starts quiet is taken to liven up a little.
    const double activity =
        std::max(static_cast<double>(initial_activity(net)), 0.01 * static_cast<double>(net.sites.size()));
    const double sparse = std::ceil(static_cast<double>(trials.count) / workers) * (150 + 20 * activity);
    const double blocks = std::ceil(static_cast<double>(trials.count + trials.first % TEAM_SIZE) /
                                    static_cast<double>(sliced_width()));
    const double sliced = std::ceil(blocks / workers) * (600 + (candidates < 5000 ? 12 : 32) * candidates);
    // That estimate holds while a move has few rivals. Their number grows with the square of a cell's rules.
    constexpr double most_rivals = 128;
    return sliced < sparse && rival_pairs(net) <= most_rivals * candidates;
}

}  // namespace

std::size_t initial_activity(const Netlist& net) {
    return static_cast<std::size_t>(std::ranges::count_if(net.sites, [&](const Site& site) {
        return matches_at(&site, net.initial.data(), net.accepts.data(), net.tests_corners) != 0;
    }));
}

std::unique_ptr<Engine> make_engine(Device& device, const Netlist& net, const Trials& trials) {
    auto* cpu = dynamic_cast<CpuDevice*>(&device);
    if (cpu == nullptr) return make_kernel_engine(dynamic_cast<KernelDevice&>(device), net, trials);
    return slicing_pays(net, trials, cpu->workers()) ? make_sliced_engine(*cpu, net, trials)
                                                     : make_sparse_engine(*cpu, net, trials);
}

}  // namespace triptych::circuit
