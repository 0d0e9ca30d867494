#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace triptych {

/// Where a piece of input came from. Lines and columns count from 1; 0 is unknown.
struct SourceLocation {
    std::shared_ptr<const std::string> file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    SourceLocation() = default;
    explicit SourceLocation(std::string name) : file(std::make_shared<const std::string>(std::move(name))) {}

    [[nodiscard]] SourceLocation at(std::size_t new_line, std::size_t new_column = 0) const;
    /// `file:line:column`, without the parts that are unknown.
    [[nodiscard]] std::string text() const;
};

/// The user's file or command line is at fault. The program exits with 2.
class InputError : public std::runtime_error {
public:
    InputError(const SourceLocation& place, const std::string& cause);
};

/// A compute device is missing, or failed. The program exits with 1.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A sound device lacks something that the work needs.
class UnsupportedError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

}  // namespace triptych
