// The kernel engine's buffers, and the launches that pass them to kernels.cl.
#pragma once

#include <algorithm>
#include <numeric>
#include <tuple>

#include "compute/asteroids/engine/collision/broad_phase_overflow.h"
#include "compute/asteroids/engine/column_storage.hpp"
#include "compute/asteroids/model/model.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::asteroids {

/// `Format` is DoublePrecision or SinglePrecision. StepBuffers and SortBuffers describe the contents.
template <typename Format>
struct KernelBuffers {
    static_assert(sizeof(Contact) == sizeof(BoundingSphere) &&
                  sizeof(Acceleration) <= sizeof(typename Format::Body));

    KernelBuffers(KernelDevice& device, std::size_t capacity, std::span<const ColumnRow> rows)
        : bodies(device.allocate(capacity * sizeof(typename Format::Body))),
          unsorted_ids(device.allocate(capacity * sizeof(u32))),
          spheres(device.allocate(capacity * sizeof(BoundingSphere))),
          bounds(device.allocate(capacity * sizeof(float))),
          histories(device.allocate(capacity * sizeof(typename Format::StepHistory))),
          events(device.allocate(sizeof(Event))),
          rotors(device.allocate(sizeof(Rotor))),
          stresses(device.allocate(sizeof(double))),
          columns(upload_columns(device, HostColumns(rows, capacity))) {
        // The sort never touches the ids past the count, so an added body finds its own there.
        std::vector<u32> in_order(capacity);
        std::iota(in_order.begin(), in_order.end(), 0);
        ids = device.upload(in_order);
    }

    /// Allocates what depends on the setup, as far as it differs from the one `before`.
    void lay_out(KernelDevice& device, const Setup& setup, const Setup& before) {
        if (setup.stride != before.stride) {
            const std::size_t column = setup.stride * sizeof(u32);
            destinations = device.allocate(2 * column);
            centres = device.allocate(3 * column);
            scratch = device.allocate(
                std::max(setup.stride * sizeof(typename Format::Body),
                         LIST_COLUMNS * column + SEGMENT_COLUMNS * sizeof(u32) * setup.segment_capacity));
        }
        if (setup.buckets != before.buckets) {
            counts = device.allocate_filled((setup.buckets + std::size_t{1}) * sizeof(u32));
            starts = device.allocate(counts->bytes());
        }
        counters = device.allocate_filled(COUNTER_WORDS * sizeof(u32));
        const std::size_t pull_bytes =
            (setup.has_pulls != 0 ? std::size_t{3} * setup.stride : 1) * sizeof(typename Format::Real);
        if (!pulls || pulls->bytes() < pull_bytes) pulls = device.allocate_filled(pull_bytes);
    }

    /// Launches a kernel that takes STEP_PARAMETERS and then `more`.
    template <typename... More>
    void launch_on_step(Kernel& kernel, LaunchShape shape, const typename Format::Setup& setup,
                        const More&... more) const {
        const auto launch = [&](const auto&... column) {
            kernel.launch(shape, setup, levels, starts, bodies, ids, centres, bounds, histories, spheres,
                          scratch, counters, column..., attractors, pulls, rotors, events, stresses, more...);
        };
        std::apply(launch, columns);
    }

    /// Launches a kernel that takes READING_PARAMETERS and then `more`.
    template <typename... More>
    void launch_reading(Kernel& kernel, LaunchShape shape, const typename Format::Setup& setup,
                        const More&... more) const {
        const auto launch = [&](const auto&... column) {
            kernel.launch(shape, setup, bodies, ids, column..., scratch, attractors, rotors, more...);
        };
        std::apply(launch, columns);
    }

    std::unique_ptr<Buffer> bodies, ids, unsorted_ids;
    /// The bounding spheres during the sort, and the contacts after it.
    std::unique_ptr<Buffer> spheres;
    /// The unsorted bodies during the sort, the lists and segments during the rounds, and the accelerations
    /// between steps.
    std::unique_ptr<Buffer> scratch;
    std::unique_ptr<Buffer> bounds, histories, events, destinations, centres, counts, starts, counters;
    std::unique_ptr<Buffer> levels, attractors, pulls;
    /// A placeholder, unless the field has spin.
    std::unique_ptr<Buffer> rotors;
    /// A placeholder, unless the field is a shearing box.
    std::unique_ptr<Buffer> stresses;
    DeviceColumns columns;
};

}  // namespace triptych::asteroids
