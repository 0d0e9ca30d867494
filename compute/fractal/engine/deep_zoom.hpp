#pragma once

#include <optional>

#include "compute/fractal/engine/perturbation_engine.hpp"
#include "compute/fractal/engine/plain_counter.hpp"
#include "compute/fractal/model/location.hpp"

namespace triptych::fractal {

/// The pixels that are wanted.
struct Picture {
    Location location;
    u32 width = 1;
    u32 height = 1;
};

/// Turns views at any depth into jobs for a device. It chooses the method, and keeps a reference orbit for as
/// long as that serves. What takes patience returns nothing when that runs out, and goes on at the next call.
class DeepZoom {
public:
    explicit DeepZoom(Device& device);

    /// Keeps the reference orbit.
    void move_to(Device& device);
    /// Reference orbits from now on also serve spans this many bits below the one they are made for.
    void expect_zoom_by(double bits) { headroom_bits_ = bits; }

    /// An iteration limit that leaves next to no pixel of the view undecided, by the counts of a coarse grid.
    /// If one is `given`, the grid is only counted.
    std::optional<u64> choose_limit(const Location& location, const ProgressCallback& patience,
                                    const std::stop_token& stop = {}, std::optional<u64> given = {});
    /// The escaped counts of that grid, in rising order.
    [[nodiscard]] const std::vector<u64>& probed_counts() const { return probed_; }

    /// `result` is one of RESULT_.
    std::optional<Job> prepare(const Picture& picture, u64 limit, u32 result,
                               const ProgressCallback& patience);
    [[nodiscard]] PerturbationEngine& tracer();
    /// Fills `results` with whole rows, on the host. `first_row` is a multiple of TILE_SIDE. False if it was
    /// stopped.
    template <typename Result>
    bool fetch_rows(const Job& job, u32 first_row, std::span<Result> results,
                    const std::stop_token& stop = {}) {
        return fetch_bytes(job, first_row, static_cast<u32>(results.size() / job.grid.width),
                           std::as_writable_bytes(results), stop);
    }
    /// The same for exact counts, none above `limit`, by the fastest method. Patience must last.
    void count_rows(const Picture& picture, u64 limit, u32 first_row, std::span<u64> counts,
                    const ProgressCallback& patience);

private:
    /// Whether plain iteration on this device tells the pixels well apart.
    [[nodiscard]] bool is_shallow(const Picture& picture) const;
    bool fetch_bytes(const Job& job, u32 first_row, u32 rows, std::span<std::byte> results,
                     const std::stop_token& stop);
    std::shared_ptr<const Reference> reference_for(const Picture& picture, u64 limit,
                                                   const ProgressCallback& patience);

    Device* device_;
    bool uses_pairs_;
    std::unique_ptr<PerturbationEngine>
        tracer_;  // made at its first use, since a driver may take long to compile it
    std::unique_ptr<PlainCounter> plain_counter_;  // likewise
    std::unique_ptr<Buffer> scratch_;
    std::shared_ptr<const Reference> direct_ = std::make_shared<Reference>();
    std::shared_ptr<Reference> reference_;
    double headroom_bits_ = 0;
    std::vector<u64> probed_;
};

}  // namespace triptych::fractal
