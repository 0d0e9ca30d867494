// The statistics of first passages: proportions with confidence intervals, means and quantiles.
#pragma once

#include <map>
#include <span>

#include "compute/circuit/engine/tables.h"
#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// A binomial proportion, with its 95 % Wilson interval.
struct Proportion {
    Proportion(u64 hits, u64 trials);

    double value;
    double low;
    double high;
};

/// The names under which firings are reported. Events of one name are one event to the results, and rules of
/// one id one rule, named `rule_<id>`.
struct Names {
    explicit Names(const Circuit& circuit);

    std::vector<std::string> all;  ///< the events' names in file order, and then the recorded rules'
    std::size_t events = 0;
    std::vector<u32> of_firing;  ///< the index in `all` for each value of `Firing::event`
};

/// When each trial first fired one event.
struct FirstPassageTimes {
    /// For a sweep over the trials, the trials that fired are also counted in this many equal ranges.
    static constexpr u32 ranges = 20;

    std::map<u64, u64> trials_by_step;
    u64 fired = 0;
    u64 stopped = 0;  ///< trials that another event ended first
    u64 firings = 0;
    std::array<u64, ranges> fired_by_range{};

    /// The mean over the trials that fired; there must be one.
    [[nodiscard]] double mean() const;
    /// A quantile over the trials that fired, interpolated as NumPy's is; there must be one.
    [[nodiscard]] double quantile(double fraction) const;
    /// The mean over all trials, where one that did not fire counts as `steps`.
    [[nodiscard]] double restricted_mean(u64 trials, u64 steps) const;
};

/// Adds one of a point's `trials` to the passages of each event name.
void add_trial(std::vector<FirstPassageTimes>& passages, const Circuit& circuit, const Names& names,
               u32 trial, u32 trials, std::span<const Firing> firings);

}  // namespace triptych::circuit
