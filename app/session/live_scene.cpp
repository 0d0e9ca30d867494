#include "app/session/live_scene.hpp"

#include <utility>

namespace triptych {

Parameter::Effect LiveScene::apply(const Edit& edit, std::uint64_t step,
                                   std::optional<std::uint64_t> journal_step) {
    const Parameter::Effect effect = present_.parameter(edit.key).effect;
    Scene edited = present_;
    edited.set(edit.key, edit.value);
    if (effect == Parameter::Effect::live)
        (void)edited.require(edit.key);  // a journal cannot take a value away
    if (!edited.keyframes().tracks().empty()) edited = edited.at(step);
    if (edited.schema().check != nullptr) edited.schema().check(edited);
    present_ = std::move(edited);
    if (effect == Parameter::Effect::live) {
        waiting_.push_back({{edit.key, present_.find(edit.key)}, journal_step});
    } else {
        run_.set(edit.key, edit.value);
    }
    return effect;
}

void LiveScene::record_edits(std::uint64_t step) {
    for (const WaitingEdit& waiting : std::exchange(waiting_, {}))
        run_.record(waiting.step.value_or(step), waiting.edit);
}

void LiveScene::restart() {
    run_ = present_.unmoved();
    waiting_.clear();
}

void LiveScene::follow_run(std::uint64_t step) {
    if (waiting_.empty()) present_ = run_.at(step);
}

}  // namespace triptych
