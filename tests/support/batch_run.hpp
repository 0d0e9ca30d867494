// Batch runs through the core alone.
#pragma once

#include <algorithm>

#include "compute/io/file_sink.hpp"
#include "compute/run/batch.hpp"
#include "tests/support/scenes.hpp"

namespace triptych::test {

using OptionWords = std::vector<std::string>;

/// A request for `cpu`, with options that are written as `--name` or `--name=value`.
inline BatchRequest request_with(const OptionWords& words) {
    std::vector<RunOption> known{replace_option};
    for (const World& world : worlds())
        known.insert(known.end(), world.run_options.begin(), world.run_options.end());
    BatchRequest request{.device = "cpu"};
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        const auto option = std::ranges::find(known, word.substr(0, equals), &RunOption::name);
        if (option == known.end()) throw std::logic_error("no world takes " + word);
        request.options.add(*option, equals != std::string::npos ? word.substr(equals + 1) : "");
    }
    return request;
}

inline BatchReport run_into(ResultSink& sink, const Scene& scene, const OptionWords& words,
                            RunContext& context = RunContext::silent()) {
    return run_batch(world_of(scene), scene, request_with(words), sink, context).value();
}

inline BatchReport run_into_folder(const Scene& scene, const OptionWords& words,
                                   const std::filesystem::path& folder,
                                   RunContext& context = RunContext::silent()) {
    FolderSink sink(folder, usual_files_of(world_of(scene)));
    return run_into(sink, scene, words, context);
}

}  // namespace triptych::test
