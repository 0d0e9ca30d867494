#include "compute/fractal/engine/step/step_engine.hpp"

#include <list>

#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/fractal/engine/step/kernel_writer.hpp"
#include "compute/language/executable.hpp"

namespace triptych::fractal {
namespace {

/// Works through a picture in bands of tiles and slices of steps, so that no launch meets a watchdog.
class StepEngine final : public PerturbationEngine {
public:
    explicit StepEngine(Device& device) : device_(device), unfinished_(device.allocate(sizeof(u32))) {}

    bool compute_tiles(const Job& job, std::span<const Tile> tiles, Buffer& results,
                       const std::stop_token& stop) override {
        language::Executable& kernel = kernel_for(job);
        upload_tables(job);
        const DeviceInfo& info = device_.info();
        const std::size_t band =
            std::min<std::size_t>(tiles.size(), info.is_gpu ? 512 : std::max(64U, 8 * info.compute_units));
        const std::size_t state_bytes = band * TILE_PIXELS * state_values * sizeof(double);
        if (!states_ || states_->bytes() < state_bytes) states_ = device_.allocate(state_bytes);
        const std::unique_ptr<Buffer> corners = device_.upload(std::vector(tiles.begin(), tiles.end()));
        language::KernelLaunch launch{.buffers = {corners.get(), states_.get(), &results, unfinished_.get()},
                                      .loop_limit = job.formula->loop_limit(),
                                      .stop = stop};
        for (const std::unique_ptr<Buffer>& table : tables_) launch.buffers.push_back(table.get());
        // A step may search 26 levels of skips, and those loops count too.
        const u64 most_steps = std::min(info.cuts_loops ? 1024U : UINT32_MAX, launch.loop_limit / 1024);
        for (std::size_t first = 0; first < tiles.size(); first += band) {
            const std::size_t pixels = std::min(band, tiles.size() - first) * TILE_PIXELS;
            launch.groups = {static_cast<u32>(pixels), 1, 1};
            Pacer steps(0.03, std::min<u64>(most_steps, 512), most_steps);
            for (u32 unfinished = 1, is_fresh = 1; unfinished != 0; is_fresh = 0) {
                const Stopwatch watch;
                const u64 slice = info.kind == DeviceKind::cpu ? most_steps : std::max<u64>(steps.size(), 64);
                launch.arguments = arguments_for(job, {first, pixels, is_fresh, slice}, launch.buffers);
                device_.fill(*unfinished_, 0);
                if (!kernel.run(launch)) return false;
                device_.read(*unfinished_, std::span(&unfinished, 1));
                steps.record(slice, watch.seconds());
            }
        }
        return true;
    }

private:
    static constexpr std::size_t state_values = 19;
    static constexpr std::size_t max_kernels = 6;

    struct Compiled {
        std::string text;
        std::unique_ptr<language::Executable> kernel;
    };

    /// A `__Grid`, which ends with `slice`, the formula's parameters, and the lengths of the buffers.
    static std::vector<language::Bits> arguments_for(const Job& job,
                                                     const std::array<language::Bits, 4>& slice,
                                                     std::span<Buffer* const> buffers) {
        using language::to_bits;
        const PixelGrid& grid = job.grid;
        std::vector<language::Bits> all;
        for (const Complex z : {grid.centre, grid.right, grid.down})
            all.insert(all.end(), {to_bits(z.re), to_bits(z.im)});
        all.insert(all.end(), {to_bits(grid.exponent), to_bits(static_cast<double>(grid.limit)), grid.width,
                               grid.height, grid.result, to_bits(job.is_mirrored ? 1.0 : -1.0)});
        all.insert(all.end(), slice.begin(), slice.end());
        all.insert(all.end(), job.formula->params().begin(), job.formula->params().end());
        if (job.formula->formula().params_type() == nullptr) all.push_back(0);
        constexpr std::array<std::size_t, 7> element_bytes{4, 8, 4, 4, 8, 4, 8};
        for (std::size_t i = 0; i < buffers.size(); ++i)
            all.push_back(std::min<std::size_t>(buffers[i]->bytes() / element_bytes.at(i), UINT32_MAX));
        return all;
    }

    language::Executable& kernel_for(const Job& job) {
        SourceText source =
            step_kernel(*job.formula, job.step_reference.get(), job.grid.result != RESULT_COUNTS);
        if (const auto found = std::ranges::find(kernels_, source.text, &Compiled::text);
            found != kernels_.end()) {
            kernels_.splice(kernels_.begin(), kernels_, found);
        } else {
            const language::CheckedProgram program(source);
            kernels_.push_front({std::move(source.text), std::make_unique<language::Executable>(
                                                             program, *program.find("iterate"), device_)});
            if (kernels_.size() > max_kernels) kernels_.pop_back();
        }
        return *kernels_.front().kernel;
    }

    void upload_tables(const Job& job) {
        const std::shared_ptr<const StepReference>& reference = job.step_reference;
        if (reference && uploaded_.lock() == reference && uploaded_length_ == reference->length()) return;
        uploaded_.reset();
        tables_.clear();
        if (!reference) {
            tables_.push_back(device_.upload(direct_values(*job.formula)));
            return;
        }
        const ReferenceTables tables = reference->tables();
        tables_.push_back(device_.upload(tables.values));
        tables_.push_back(device_.upload(tables.exponents));
        tables_.push_back(device_.upload(tables.skips));
        uploaded_ = reference;
        uploaded_length_ = reference->length();
    }

    Device& device_;
    std::list<Compiled> kernels_;  // the last used first
    std::unique_ptr<Buffer> unfinished_, states_;
    std::vector<std::unique_ptr<Buffer>> tables_;
    std::weak_ptr<const StepReference> uploaded_;  // the reference that `tables_` hold
    std::size_t uploaded_length_ = 0;
};

}  // namespace

std::unique_ptr<PerturbationEngine> make_step_engine(Device& device) {
    return std::make_unique<StepEngine>(device);
}

}  // namespace triptych::fractal
