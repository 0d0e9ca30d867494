#include "compute/device/mirror/host_mirror.hpp"

#include "compute/device/mirror/blocks.h"

namespace triptych {
namespace {

constexpr std::size_t block_bytes = MIRROR_BLOCK_WORDS * sizeof(std::uint32_t);
/// Starting a copy takes as long as moving this much, so a smaller buffer or gap is not worth leaving out.
constexpr std::size_t min_skipped_bytes = 64 << 10;

std::size_t blocks_in(std::size_t bytes) {
    return (bytes + block_bytes - 1) / block_bytes;
}

}  // namespace

HostMirror::HostMirror(Device& device, std::size_t bytes)
    : device_(device), buffer_(device.allocate_filled(blocks_in(bytes) * block_bytes)) {}

std::vector<HostMirror::Range> HostMirror::update(std::span<std::byte> host, std::size_t bytes) {
    auto* kernels = dynamic_cast<KernelDevice*>(&device_);
    if (kernels == nullptr || device_.info().kind == DeviceKind::gl || host.size() <= min_skipped_bytes) {
        device_.read(*buffer_, host.first(bytes));
        return {{0, bytes}};
    }
    const bool is_first = !kernel_;
    if (is_first) {
        std::ranges::fill(host, std::byte{0});
        copied_ = device_.allocate_filled(buffer_->bytes());
        flags_ = device_.allocate(blocks_in(host.size()) * sizeof(std::uint32_t));
        program_ = kernels->load("compute/device/mirror/kernels.cl");
        kernel_ = program_->kernel("find_changes");
    }
    std::vector<Range> changes = find_changes(*kernels, blocks_in(bytes));
    for (Range& range : changes) {
        range.bytes = std::min(range.bytes, host.size() - range.offset);
        device_.read(*buffer_, host.subspan(range.offset, range.bytes), range.offset);
    }
    return is_first ? std::vector<Range>{{0, host.size()}} : changes;
}

std::vector<HostMirror::Range> HostMirror::find_changes(KernelDevice& device, std::size_t blocks) {
    device.fill(*flags_, 0);
    kernel_->launch(KernelDevice::shape_for(blocks * 128), static_cast<std::uint32_t>(blocks), buffer_,
                    copied_, flags_);
    const std::vector<std::uint32_t> flags = device.download<std::uint32_t>(*flags_, blocks);
    std::vector<Range> changes;
    for (std::size_t block = 0; block < blocks; ++block) {
        if (flags[block] == 0) continue;
        const std::size_t offset = block * block_bytes;
        if (changes.empty() || offset > changes.back().offset + changes.back().bytes + min_skipped_bytes)
            changes.push_back({offset, 0});
        changes.back().bytes = offset + block_bytes - changes.back().offset;
    }
    return changes;
}

}  // namespace triptych
