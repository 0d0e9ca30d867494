#include "app/cli/kernel_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compute/common/text.hpp"
#include "compute/io/npy.hpp"
#include "compute/io/palette.hpp"
#include "compute/io/png.hpp"

namespace triptych {
namespace {

/// Colours values along the first palette, by the square root of their fraction of the range. The greatest
/// value is black, since for an escape count that is the inside.
std::vector<std::uint8_t> colour_values(const std::vector<double>& values) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        least = std::min(least, value);
        most = std::max(most, value);
    }
    const Colours colours = built_in_palettes().front().colours;
    std::vector<std::uint8_t> rgb(3 * values.size());
    for (std::size_t pixel = 0; pixel < values.size(); ++pixel) {
        const double fraction = (values[pixel] / 2 - least / 2) / (most / 2 - least / 2);
        if (!std::isfinite(fraction) || fraction >= 1) continue;
        const double position = std::sqrt(fraction) * static_cast<double>(colours.size() - 1);
        const auto first = std::min(static_cast<std::size_t>(position), colours.size() - 2);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const auto level = [&](std::size_t stop) {
                return static_cast<double>(colours[stop] >> (16 - 8 * channel) & 0xFF);
            };
            rgb[3 * pixel + channel] = static_cast<std::uint8_t>(std::lround(
                std::lerp(level(first), level(first + 1), position - static_cast<double>(first))));
        }
    }
    return rgb;
}

}  // namespace

KernelOutput::KernelOutput(std::filesystem::path path, const language::Invocation& invocation,
                           const language::Extent& groups, const language::Extent& local)
    : path_(std::move(path)), is_picture_(lower_case(path_.extension().string()) == ".png") {
    const SourceLocation place(path_.string());
    if (!is_picture_ && lower_case(path_.extension().string()) != ".npy")
        throw InputError(place, "a Vec is saved as .npy or .png");
    if (invocation.buffers.empty())
        throw InputError(place, quote(invocation.function->name) + " has no Vec to save");
    contents_ = invocation.buffers.back();
    for (std::size_t axis = 0; axis < grid_.size(); ++axis)
        grid_.at(axis) = std::size_t{groups.at(axis)} * local.at(axis);
    if (!is_picture_) return;
    constexpr std::size_t max_side = 1'000'000;  // libpng's
    if (!contents_.element->is_scalar())
        throw InputError(place, "a picture needs a Vec of plain numbers; save this one as .npy");
    if (grid_[0] * grid_[1] * grid_[2] != contents_.length ||
        std::max(grid_[0], grid_[1] * grid_[2]) > max_side) {
        throw InputError(
            place,
            fmt::format("a picture has a pixel for each invocation, and at most {} a side, but --groups and "
                        "--local give {} x {}, and the Vec has {}",
                        max_side, grid_[0], grid_[1] * grid_[2], counted(contents_.length, "element")));
    }
}

void KernelOutput::save(Device& device, const Buffer& buffer) const {
    is_picture_ ? save_picture(device, buffer) : save_array(device, buffer);
}

void KernelOutput::save_array(Device& device, const Buffer& buffer) const {
    const language::Scalar scalar = contents_.scalar();
    const language::Type& element = *contents_.element;
    std::vector shape{contents_.length};
    if (element.size > 1 && !element.is_complex()) shape.push_back(element.size);
    OutputFile file(path_);
    file.write(npy_header(
        element.is_complex() ? "<c16" : fmt::format("<{}{}", name_of(scalar)[0], bytes_of(scalar)), shape));
    file.write(device.download<std::byte>(buffer, contents_.length * element.size * bytes_of(scalar)));
    file.commit();
}

void KernelOutput::save_picture(Device& device, const Buffer& buffer) const {
    const language::Scalar scalar = contents_.scalar();
    std::vector<double> values;
    for (const language::Bits bits : contents_.read(device, buffer))
        values.push_back(to_double(scalar, bits));
    write_png(path_,
              {{static_cast<int>(grid_[0]), static_cast<int>(grid_[1] * grid_[2])}, colour_values(values)},
              "");
}

}  // namespace triptych
