#include "app/session/keying.hpp"

#include <stdexcept>

namespace triptych {

bool move_into_keyframes(std::vector<Edit>& edits, const Scene& present, std::uint64_t step) {
    std::vector<Edit> keyed;
    for (const Edit& edit : edits) {
        for (const Track& track : present.keyframes().tracks()) {
            if (track.parameter->key != edit.key || !edit.value) continue;
            if (track.parameter->effect == Parameter::Effect::live)
                throw std::runtime_error(track.key +
                                         " follows the scene's keyframes; change those in its file.");
            const yaml::Node* value = track.key == edit.key
                                          ? edit.value.get()
                                          : edit.value->find_named(track.key.substr(edit.key.size() + 1));
            const yaml::SharedNode shared = value != nullptr ? yaml::SharedNode(edit.value, value) : nullptr;
            if (shared && !yaml::have_same_text(shared, present.value_at(track.key, step)))
                keyed.push_back({track.key, shared});
        }
    }
    std::erase_if(edits, [&](const Edit& edit) { return present.is_keyed(edit.key); });
    if (!keyed.empty()) edits.push_back({"keyframes", present.keyframes().with(step, keyed)});
    return !keyed.empty();
}

}  // namespace triptych
