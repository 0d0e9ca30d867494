#include "compute/circuit/sim/editing/parts.hpp"

#include "compute/circuit/io/readers.hpp"
#include "compute/common/assets.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {

Parts::Parts(std::filesystem::path folder) : folder_(std::move(folder)) {
    read();
}

void Parts::read() {
    parts_.clear();
    errors_.clear();
    const yaml::SharedNode built_in =
        yaml::parse({std::string(asset("assets/parts.yaml")), SourceLocation("parts")});
    for (const yaml::SharedNode& item : built_in->require("parts", "parts").items)
        parts_.push_back({item->require("name", "a part").text,
                          item->require("help", "a part").text,
                          {read_space_picture(item->require("space", "a part"))}});

    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
        if (lower_case(entry->path().extension().string()) == ".rle") files.push_back(*entry);
    }
    std::ranges::sort(files);
    for (const std::filesystem::path& file : files) {
        try {
            parts_.push_back({file.stem(), file, Clip::read(read_text(file, SourceLocation(file))), file});
        } catch (const InputError& fault) {
            errors_.append(fault.what()) += '\n';
        }
    }
}

void Parts::add(std::string_view name, const Clip& clip) {
    std::string stem(trim(name).empty() ? "part" : trim(name));
    std::ranges::replace(stem, '/', '-');
    std::filesystem::path path = folder_ / (stem + ".rle");
    for (int number = 2; std::filesystem::exists(path); ++number)
        path = folder_ / (stem + " " + std::to_string(number) + ".rle");
    std::filesystem::create_directories(folder_);
    OutputFile file(path);
    file.write(clip.text());
    file.commit_durably();
    read();
}

void Parts::remove(const Part& part) {
    std::filesystem::remove(part.file);
    read();
}

}  // namespace triptych::circuit
