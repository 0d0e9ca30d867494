#include "app/scene/inputs.hpp"

#include <fmt/core.h>

#include "compute/common/sha256.hpp"
#include "compute/common/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t max_carried_bytes = std::size_t{2} << 20;

}  // namespace

void Inputs::expect(const yaml::Node& list) {
    const std::scoped_lock lock(mutex_);
    for (const yaml::SharedNode& item : list.as_list("inputs")) {
        constexpr std::string_view what = "an item of inputs";
        item->expect_keys({"name", "sha256", "text"}, what);
        const yaml::Node* text = item->find("text");
        files_[item->require("name", what).as_text("name")] = {
            item->require("sha256", what).as_text("sha256"),
            text != nullptr ? yaml::scalar(text->as_text("text")) : nullptr};
    }
}

void Inputs::forget(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    files_.erase(name);
}

SourceText Inputs::read(const yaml::Node& name, const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / name.text;
    const Place place(path.string());
    const File known = [&] {
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(name.text);
        return found != files_.end() ? found->second : File{};
    }();
    if (known.path.empty() && known.text) return {known.text->text, place};

    std::string bytes = read_bytes(path, name.place);
    File file{Sha256().add(bytes).text(), nullptr, path};
    SourceText source{decode_text(std::move(bytes), place), place};
    if (source.text.size() <= max_carried_bytes) file.text = yaml::scalar(source.text);

    const std::scoped_lock lock(mutex_);
    if (known.path.empty() && !known.sha256.empty() && known.sha256 != file.sha256) {
        warnings_.push_back(
            fmt::format("{}: warning: this file has changed since the picture was saved (its SHA-256 was "
                        "{:.12}..., and is {:.12}...), so the result may differ from the picture",
                        place.text(), known.sha256, file.sha256));
    }
    files_[name.text] = std::move(file);
    return source;
}

std::map<std::string, Inputs::File> Inputs::files() const {
    const std::scoped_lock lock(mutex_);
    return files_;
}

std::vector<std::string> Inputs::warnings() const {
    const std::scoped_lock lock(mutex_);
    return warnings_;
}

}  // namespace triptych
