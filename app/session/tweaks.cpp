#include "app/session/tweaks.hpp"

#include <algorithm>
#include <utility>

namespace triptych {

bool is_tweakable(const Parameter& parameter) {
    using enum Parameter::Type;
    if (parameter.key == "keyframes") return true;
    if (parameter.type == files) return parameter.effect == Parameter::Effect::draw;
    if (parameter.type == mapping) return parameter.effect != Parameter::Effect::restart;
    return !parameter.is_camera && !parameter.is_selection && parameter.type != structure &&
           parameter.type != text && parameter.key != "steps" && parameter.key != "play";
}

void Tweaks::note(const Scene& before, const std::vector<Edit>& edits, std::uint64_t step) {
    Tweak tweak{{}, {}, editor_depth_, step};
    const Scene own = before.unmoved();
    for (const Edit& edit : edits) {
        const yaml::SharedNode old = own.is_given(edit.key) ? own.find(edit.key) : nullptr;
        if (!is_tweakable(own.parameter(edit.key)) || yaml::have_same_text(old, edit.value)) continue;
        tweak.before.push_back({edit.key, old});
        tweak.after.push_back(edit);
    }
    if (tweak.after.empty()) return;
    undone_.clear();
    if (std::exchange(is_in_gesture_, true) && !done_.empty() &&
        std::ranges::equal(done_.back().after, tweak.after, {}, &Edit::key, &Edit::key)) {
        done_.back().after = std::move(tweak.after);
    } else {
        done_.push_back(std::move(tweak));
    }
}

void Tweaks::move_to_start() {
    for (std::vector<Tweak>* tweaks : {&done_, &undone_}) {
        for (Tweak& tweak : *tweaks) tweak.step = 0;
    }
}

Tweaks::Revision Tweaks::undo() {
    is_in_gesture_ = false;
    if (done_.empty() || done_.back().depth < editor_depth_) return {};
    undone_.push_back(std::move(done_.back()));
    done_.pop_back();
    return {undone_.back().before, undone_.back().step};
}

Tweaks::Revision Tweaks::redo() {
    is_in_gesture_ = false;
    if (undone_.empty() || undone_.back().depth != editor_depth_) return {};
    done_.push_back(std::move(undone_.back()));
    undone_.pop_back();
    return {done_.back().after, done_.back().step};
}

}  // namespace triptych
