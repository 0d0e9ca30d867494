#include "compute/run/batch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/common/stopwatch.hpp"
#include "compute/device/ranking.hpp"
#include "compute/io/result_folder.hpp"
#include "compute/run/resume.hpp"
#include "compute/run/world.hpp"
#include "compute/scene/inputs.hpp"

namespace triptych {
namespace {

const RunOption* find_option(const World& world, std::string_view name) {
    const auto found = std::ranges::find(world.run_options, name, &RunOption::name);
    return found != world.run_options.end() ? &*found : nullptr;
}

void check_options(const World& world, const RunOptions& options, bool has_folder) {
    for (const std::string_view name : options.names()) {
        if (name == replace_option.name) continue;
        const SourceLocation place{std::string(name)};
        const RunOption* option = find_option(world, name);
        if (option == nullptr)
            throw InputError(place, fmt::format("a scene of kind {} has no use for this", world.schema.kind));
        if (option->needs_folder && !has_folder) throw InputError(place, "this needs a folder to write into");
    }
}

void write_summary(const JsonObject& summary, ResultSink& sink) {
    const std::unique_ptr<ByteWriter> file = sink.document("summary.json");
    file->write_text(to_json(summary));
    if (ResultFolder* folder = sink.folder()) folder->finish();
    file->commit();  // last, since it marks the folder as complete
}

}  // namespace

std::optional<BatchReport> run_batch(const World& world, const Scene& scene, const BatchRequest& request,
                                     ResultSink& sink, RunContext& context) {
    const ResultFolder* folder = sink.folder();
    check_options(world, request.options, folder != nullptr);
    const bool is_shared = folder != nullptr && find_option(world, no_mpi_option.name) != nullptr &&
                           !request.options.has(no_mpi_option);
    Ranks ranks = is_shared ? Ranks(folder->path(), context) : Ranks();
    if (ranks.own() != 0) ranks.meet();  // the first rank reports bad input files, and prepares the folder

    const Stopwatch watch;
    Batch batch{scene, request.options, sink, context, ranks};
    const std::uint64_t steps = scene.integer("steps");
    const Demand demand{static_cast<double>(steps), 1, static_cast<double>(batch.size().pixels())};
    DeviceOptions device_options = world.device_options(scene, demand, request.device_options);
    device_options.local_rank = ranks.local();
    BatchReport report;
    work_on_device(request.device, device_options, [&](const std::shared_ptr<Device>& device) {
        world.require_support(scene, device->info());
        report.device = device->info().id;
        batch.summary = {{"format", std::uint64_t{1}},
                         {"kind", std::string(world.schema.kind)},
                         {"device", report.device},
                         {"device_name", device->info().name},
                         {"steps", steps}};
        world.run(batch, *device);
    });
    ranks.finish();
    if (ranks.own() != 0) return std::nullopt;

    for (const std::string& warning : scene.inputs().warnings()) context.warn(warning);
    report.seconds = watch.seconds();
    report.summary = std::move(batch.summary);
    report.summary.emplace_back("seconds", report.seconds);
    write_summary(report.summary, sink);
    return report;
}

void Batch::lock_folder() const {
    ResultFolder* folder = sink.folder();
    if (folder == nullptr) return;
    std::vector inputs{scene.file()};
    for (const auto& [name, input] : scene.inputs().files()) inputs.push_back(input.path);
    folder->lock(std::move(inputs));
}

void Batch::begin(std::vector<std::string> patterns, bool resumes) {
    if (ResultFolder* folder = sink.folder(); folder != nullptr && !has_begun) {
        lock_folder();
        using enum ResultFolder::Earlier;
        // A run that was killed before its first checkpoint can only start again.
        const bool starts_again =
            options.has(replace_option) || (options.has(resume_option) && !folder->holds_saved_run());
        folder->plan(resumes ? resume : (starts_again ? replace : refuse), std::move(patterns));
    }
    has_begun = true;
}

void Batch::discard_earlier_results() const {
    if (ResultFolder* folder = sink.folder()) folder->make_way();
}

}  // namespace triptych
