// A batch run: a scene is taken to its last step without a window, and its results go to a sink.
#pragma once

#include "compute/common/run_context.hpp"
#include "compute/device/catalog.hpp"
#include "compute/io/json.hpp"
#include "compute/io/result_sink.hpp"
#include "compute/run/ranks.hpp"
#include "compute/run/run_options.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

struct World;

/// The option that every world takes.
inline constexpr RunOption replace_option{.name = "--replace",
                                          .help = "Replace the results that the folder holds"};
/// A world that takes this option writes an array of pixels.
inline constexpr RunOption size_option{.name = "--size",
                                       .type = RunOption::Type::size,
                                       .help = "the pixels of each array (default: 1024x1024)",
                                       .value_name = "WxH"};
/// A world that takes this option shares its work between the ranks of an MPI launcher.
inline constexpr RunOption no_mpi_option{.name = "--no-mpi",
                                         .help = "do all the work in this process, even under a launcher"};

struct BatchRequest {
    std::string device = "auto";
    DeviceOptions device_options{};
    RunOptions options{};
};

struct BatchReport {
    std::string device;  ///< the id of the one that finished the run
    double seconds = 0;
    JsonObject summary{};  ///< what a folder gets as summary.json
};

/// Runs a scene of that world. Under `auto`, a device that fails hands over to the next. Of the ranks that
/// share a run, only the first gets a report. Throws InputError, DeviceError or Stopped.
std::optional<BatchReport> run_batch(const World& world, const Scene& scene, const BatchRequest& request,
                                     ResultSink& sink, RunContext& context);

/// What a world works with during a batch run. When a device fails, the world is started again with the same
/// one.
struct Batch {
    const Scene& scene;
    const RunOptions& options;
    ResultSink& sink;
    RunContext& context;
    Ranks& ranks;
    /// The world adds its own entries.
    JsonObject summary{};
    /// Whether `begin` has returned, on this device or an earlier one.
    bool has_begun = false;

    [[nodiscard]] Size size() const { return options.size(size_option).value_or(Size{1024, 1024}); }

    /// Locks the sink's folder, so that the world can look into it before it begins.
    void lock_folder() const;
    /// Claims the folder for the files that match these patterns, so call it only once the input has proved
    /// valid. Throws InputError if they cannot be written there. Further calls do nothing.
    void begin(std::vector<std::string> patterns, bool resumes = false);
    /// Removes the results that this run replaces. Call it just before the first new one is committed, so
    /// that a failure until then leaves the earlier run whole.
    void discard_earlier_results() const;
};

}  // namespace triptych
