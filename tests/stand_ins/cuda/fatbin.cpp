#include "tests/stand_ins/cuda/fatbin.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "compute/common/assets.hpp"
#include "compute/device/opencl/program_builder.hpp"
#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in {
namespace {

template <typename Number>
Number field_at(const char* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

/// `.param .u32 name,` or `.param .align 8 .b8 name[240],`
std::size_t parameter_bytes(const std::string& line) {
    if (const std::size_t bracket = line.find('['); bracket != std::string::npos)
        return std::stoul(line.substr(bracket + 1));
    return std::stoul(line.substr(line.find_first_of("123456789"))) / 8;
}

void read_entries(const std::string& ptx, Fatbin& fatbin) {
    std::istringstream lines(ptx);
    std::vector<std::size_t>* parameters = nullptr;
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t entry = line.find(".entry "); entry != std::string::npos) {
            parameters = &fatbin.kernels[line.substr(entry + 7, line.find('(') - entry - 7)];
        } else if (parameters != nullptr && line.find(".param") != std::string::npos) {
            parameters->push_back(parameter_bytes(line));
        } else if (!line.empty()) {
            parameters = nullptr;
        }
    }
}

/// The parameters as they are written, or as the macro that stands for several has them.
void add_parameters(std::string_view text, std::string_view list, std::vector<bool>& are_pointers) {
    std::istringstream parameters{std::string(list)};
    for (std::string parameter; std::getline(parameters >> std::ws, parameter, ',');) {
        std::size_t start = text.find("#define " + parameter + " ");
        if (start == std::string_view::npos) {
            are_pointers.push_back(parameter.find('*') != std::string::npos);
            continue;
        }
        start += parameter.size() + 8;
        std::size_t end = text.find('\n', start);
        while (text[end - 1] == '\\') end = text.find('\n', end + 1);
        add_parameters(text, text.substr(start, end - start), are_pointers);
    }
}

/// By its bytes, since two files may have kernels of the same names.
std::string source_of(std::string_view image) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(TRIPTYCH_SOURCE "/compute")) {
        std::string name = entry.path().lexically_relative(TRIPTYCH_SOURCE);
        if (name.ends_with(".cl") && asset(name + ".fatbin").starts_with(image)) return name;
    }
    require(false, "no kernel file was compiled into this image");
    return "";
}

}  // namespace

Fatbin::Fatbin(const void* image) {
    const auto* at = static_cast<const char*>(image);
    require(reinterpret_cast<std::uintptr_t>(image) % 8 == 0, "the image is not aligned");
    require(field_at<std::uint32_t>(at) == 0xBA55ED50, "the image is no fat binary");
    const auto size = field_at<std::uint64_t>(at + 8);
    at += field_at<std::uint16_t>(at + 6);
    for (const char* end = at + size; at < end;) {
        const char* payload = at + field_at<std::uint32_t>(at + 4);
        const auto length = field_at<std::uint64_t>(at + 8);
        const int architecture = field_at<std::int32_t>(at + 28);
        if (field_at<std::uint16_t>(at) == 1) {
            ptx_architecture = architecture;
            read_entries({payload, length}, *this);
        } else {
            machine_code.push_back(architecture);
        }
        at = payload + length;
    }
    require(!kernels.empty(), "the image has no readable PTX");
    source = source_of({static_cast<const char*>(image), at});
}

std::vector<bool> pointer_parameters(const std::string& source, const std::string& kernel) {
    const std::string whole = opencl::assemble_source(source);
    const std::string_view text = whole;
    const std::size_t start = text.find('(', text.find("KERNEL void " + kernel + "(")) + 1;
    std::vector<bool> are_pointers;
    add_parameters(text, text.substr(start, text.find(')', start) - start), are_pointers);
    return are_pointers;
}

}  // namespace triptych::stand_in
