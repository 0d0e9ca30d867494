#include "compute/io/exr.hpp"

#include <fmt/core.h>
#include <openexr.h>

#include <fstream>

namespace triptych {

/// The library would delete a file that it had opened and failed to finish, so it writes through this one.
struct ExrFile::Context {
    std::ofstream file;
    exr_context_t handle = nullptr;

    explicit Context(const std::filesystem::path& path) : file(path, std::ios::binary) {}
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() {
        if (handle != nullptr) exr_finish(&handle);
    }
};

ExrFile::ExrFile(const std::filesystem::path& path, Size size, const std::vector<Channel>& channels)
    : path_(path), context_(std::make_unique<Context>(path_.path())) {
    exr_context_initializer_t setup{};
    setup.size = sizeof setup;
    setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    setup.user_data = &context_->file;
    setup.write_fn = [](exr_const_context_t, void* stream, const void* bytes, std::uint64_t count,
                        std::uint64_t offset, exr_stream_error_func_ptr_t) {
        auto& file = *static_cast<std::ofstream*>(stream);
        file.seekp(static_cast<std::streamoff>(offset))
            .write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
        return file ? static_cast<std::int64_t>(count) : -1;
    };
    check(exr_start_write(&context_->handle, path.c_str(), EXR_WRITE_FILE_DIRECTLY, &setup));
    int part = 0;
    check(exr_add_part(context_->handle, nullptr, EXR_STORAGE_SCANLINE, &part));
    check(exr_initialize_required_attr_simple(context_->handle, part, size.width, size.height,
                                              EXR_COMPRESSION_NONE));
    check(exr_attr_set_int(context_->handle, part, "triptychFormat", 1));
    for (const Channel& channel : channels)
        check(exr_add_channel(context_->handle, part, channel.name,
                              channel.type == Type::uint32 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT,
                              EXR_PERCEPTUALLY_LINEAR, 1, 1));
    check(exr_write_header(context_->handle));
}

ExrFile::~ExrFile() = default;

void ExrFile::check(int result) const {
    if (result != EXR_ERR_SUCCESS)
        throw std::runtime_error(fmt::format("cannot write {}: {}", path_.target().string(),
                                             exr_get_default_error_message(result)));
}

void ExrFile::write_row(std::initializer_list<std::span<const std::byte>> channels) {
    std::vector<std::byte> row;
    for (const std::span<const std::byte> values : channels)
        row.insert(row.end(), values.begin(), values.end());
    check(exr_write_scanline_chunk(context_->handle, 0, row_++, row.data(), row.size()));
}

void ExrFile::commit() {
    check(exr_finish(&context_->handle));
    context_->file.close();
    check(context_->file ? EXR_ERR_SUCCESS : EXR_ERR_WRITE_IO);
    path_.commit();
}

}  // namespace triptych
